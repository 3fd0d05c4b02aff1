export default {
  input: 'src/index.js',
  output: [
    { dir: 'dist', format: 'es', sourcemap: true, chunkFileNames: '[name]-[hash].js' },
    { dir: 'dist/cjs', format: 'cjs' },
  ],
};
