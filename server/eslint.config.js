import js from '@eslint/js';

export default [
  js.configs.recommended,
  // tsc knows the browser's globals, and reports any other name that is not declared.
  { rules: { 'no-undef': 'off', 'eqeqeq': ['error', 'smart'], 'prefer-const': 'error' } },
];
