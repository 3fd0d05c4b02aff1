// A main file that never names its module is in the cache all the same.
this.mark = 1;
import('node:module').then(({ createRequire }) => {
  const { main, cache } = createRequire(process.argv[1]);
  console.log(main.id, main.filename, main.exports === this, main.loaded, cache[main.filename] === main, process.mainModule === main);
});
