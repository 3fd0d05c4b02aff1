// https://nodejs.org/api/util.html#utilparseargsconfig
'use strict';

const { codedError } = require('internal/errors');
const check = require('internal/validate');

const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
const looksLikeOption = (argument) => argument.length > 1 && argument[0] === '-';

function fail(code, message) {
  throw codedError(TypeError, `ERR_PARSE_ARGS_${code}`, message);
}

function checkOption(name, option) {
  const path = `options.${name}`;
  check.validateObject(option, path);
  const [type, short, multiple, fallback] = ['type', 'short', 'multiple', 'default'].map((key) => own(option, key));
  if (type !== 'string' && type !== 'boolean') check.wrongType(`${path}.type`, "('string|boolean')", type);
  if (Object.hasOwn(option, 'short')) {
    check.validateString(short, `${path}.short`);
    if (short.length !== 1) check.wrongValue(`${path}.short`, short, 'must be a single character');
  }
  if (Object.hasOwn(option, 'multiple')) check.validateBoolean(multiple, `${path}.multiple`);
  if (fallback !== undefined) {
    const checkValue = type === 'string' ? check.validateString : check.validateBoolean;
    if (multiple) check.validateArray(fallback, `${path}.default`, checkValue);
    else checkValue(fallback, `${path}.default`);
  }
  return { type, short, multiple, fallback };
}

function tokenize(args, options) {
  const tokens = [];
  let next = 0;
  function addOption(name, rawName, index, inline) {
    const takesNext = inline === undefined && options.get(name)?.type === 'string' && next < args.length;
    const value = takesNext ? args[next++] : inline;
    tokens.push({
      kind: 'option',
      name,
      rawName,
      index,
      value,
      inlineValue: value === undefined ? undefined : !takesNext,
    });
  }
  for (let hasEnded = false; next < args.length; ) {
    const index = next++;
    const argument = args[index];
    if (hasEnded || !looksLikeOption(argument)) {
      tokens.push({ kind: 'positional', index, value: argument });
    } else if (argument === '--') {
      tokens.push({ kind: 'option-terminator', index });
      hasEnded = true;
    } else if (argument[1] === '-') {
      const equals = argument.indexOf('=', 3);
      const rawName = equals < 0 ? argument : argument.slice(0, equals);
      addOption(rawName.slice(2), rawName, index, equals < 0 ? undefined : argument.slice(equals + 1));
    } else {
      for (let i = 1; i < argument.length; i++) {
        const name = options.keys().find((long) => options.get(long).short === argument[i]) ?? argument[i];
        const takesRest = options.get(name)?.type === 'string';
        addOption(name, `-${argument[i]}`, index, (takesRest && argument.slice(i + 1)) || undefined);
        if (takesRest) break;
      }
    }
  }
  return tokens;
}

function checkUse({ name, rawName, value, inlineValue }, option, allowPositionals) {
  if (option === undefined) {
    const advice =
      ". To specify a positional argument starting with a '-', place it at the end of the command after '--', " +
      `as in '-- ${JSON.stringify(rawName)}`;
    fail('UNKNOWN_OPTION', `Unknown option '${rawName}'${allowPositionals ? advice : ''}`);
  }
  const names = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  if (option.type === 'boolean') {
    if (value !== undefined) fail('INVALID_OPTION_VALUE', `Option '${names}' does not take an argument`);
  } else if (value === undefined) {
    fail('INVALID_OPTION_VALUE', `Option '${names} <value>' argument missing`);
  } else if (!inlineValue && looksLikeOption(value)) {
    const example = rawName[1] === '-' ? `'${rawName}=-XYZ'` : `'--${name}=-XYZ' or '${rawName}-XYZ'`;
    fail(
      'INVALID_OPTION_VALUE',
      `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
        `To specify an option argument starting with a dash use ${example}.`,
    );
  }
}

function argumentsOfProgram() {
  const hasNoFile = process.execArgv.some((flag) => /^(-e|-p|-pe|--eval|--print)(=|$)/.test(flag));
  return process.argv.slice(hasNoFile ? 1 : 2);
}

module.exports = function parseArgs(config = {}) {
  const flag = (name, fallback) => {
    const value = own(config, name) ?? fallback;
    check.validateBoolean(value, name);
    return value;
  };
  const args = own(config, 'args') ?? argumentsOfProgram();
  check.validateArray(args, 'args');
  const strict = flag('strict', true);
  const allowPositionals = flag('allowPositionals', !strict);
  const allowNegative = flag('allowNegative', false);
  const given = own(config, 'options') ?? {};
  check.validateObject(given, 'options');
  const options = new Map(Object.keys(given).map((name) => [name, checkOption(name, given[name])]));

  const values = { __proto__: null };
  const positionals = [];
  const tokens = tokenize(args, options);
  for (const token of tokens) {
    if (token.kind === 'positional') {
      const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      if (!allowPositionals) fail('UNEXPECTED_POSITIONAL', message);
      positionals.push(token.value);
    }
    if (token.kind !== 'option') continue;
    const isNegated = allowNegative && token.name.startsWith('no-') && token.value === undefined;
    const negated = isNegated ? options.get(token.name.slice(3)) : undefined;
    if (strict && negated?.type !== 'boolean') checkUse(token, options.get(token.name), allowPositionals);
    if (isNegated) token.name = token.name.slice(3);
    if (token.name === '__proto__') continue;
    const value = token.value ?? !isNegated;
    if (options.get(token.name)?.multiple) (values[token.name] ??= []).push(value);
    else values[token.name] = value;
  }
  for (const [name, { fallback }] of options)
    if (fallback !== undefined && name !== '__proto__') values[name] ??= fallback;
  return flag('tokens', false) ? { values, positionals, tokens } : { values, positionals };
};
