import js from '@eslint/js';

export default [js.configs.recommended, { rules: { 'prefer-const': 'error', 'no-var': 'error', eqeqeq: 'warn' } }];
