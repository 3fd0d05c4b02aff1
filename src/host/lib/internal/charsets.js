// https://encoding.spec.whatwg.org/#names-and-labels
'use strict';

const native = binding('charsets');

const iso = (part) => `iso[-_]?8859-${part}(:19\\d\\d)?|iso8859${part}`;

// Each encoding's other labels.
const LABELS = {
  'utf-8': 'utf8|unicode-1-1-utf-8|unicode(11|20)utf8|x-unicode20utf8',
  'utf-16le': 'utf-16|ucs-2|(cs)?unicode|unicodefeff|iso-10646-ucs-2',
  'utf-16be': 'unicodefffe',
  ibm866: '(cp|csibm)?866',
  'iso-8859-2': `${iso(2)}|(csiso)?latin2|l2|iso-ir-101`,
  'iso-8859-3': `${iso(3)}|(csiso)?latin3|l3|iso-ir-109`,
  'iso-8859-4': `${iso(4)}|(csiso)?latin4|l4|iso-ir-110`,
  'iso-8859-5': `${iso(5)}|(csisolatin)?cyrillic|iso-ir-144`,
  'iso-8859-6': `${iso(6)}|(csisolatin)?arabic|asmo-708|ecma-114|iso-8859-6-[ei]|csiso88596[ei]|iso-ir-127`,
  'iso-8859-7': `${iso(7)}|(csisolatin)?greek|greek8|ecma-118|elot_928|sun_eu_greek|iso-ir-126`,
  'iso-8859-8-i': 'csiso88598i|logical',
  'iso-8859-8': `${iso(8)}|(csisolatin)?hebrew|visual|iso-8859-8-e|csiso88598e|iso-ir-138`,
  'iso-8859-10': `${iso(10)}|(csiso)?latin6|l6|iso-ir-157`,
  'iso-8859-13': iso(13),
  'iso-8859-14': iso(14),
  'iso-8859-15': `${iso(15)}|csisolatin9|l9`,
  'koi8-r': 'koi8?|koi8_r|cskoi8r',
  'koi8-u': 'koi8-ru',
  macintosh: 'mac|csmacintosh|x-mac-roman',
  'windows-874': `${iso(11)}|dos-874|tis-620`,
  'windows-1250': '(x-)?cp1250',
  'windows-1251': '(x-)?cp1251',
  'windows-1252': `${iso(1)}|(x-)?cp1252|(us-)?ascii|ansi_x3\\.4-1968|(csiso)?latin1|l1|(cp|ibm)819|iso-ir-100`,
  'windows-1253': '(x-)?cp1253',
  'windows-1254': `${iso(9)}|(x-)?cp1254|(csiso)?latin5|l5|iso-ir-148`,
  'windows-1255': '(x-)?cp1255',
  'windows-1256': '(x-)?cp1256',
  'windows-1257': '(x-)?cp1257',
  'windows-1258': '(x-)?cp1258',
  'x-mac-cyrillic': 'x-mac-ukrainian',
  gbk: 'chinese|(cs)?gb2312|gb_2312(-80)?|csiso58gb231280|iso-ir-58|x-gbk',
  gb18030: 'gb18030',
  big5: 'big5-hkscs|(cn-|cs|x-x-)big5',
  'euc-jp': 'x-euc-jp|cseucpkdfmtjapanese',
  'iso-2022-jp': 'csiso2022jp',
  shift_jis: 'shift-jis|(x-)?sjis|csshiftjis|ms932|ms_kanji|windows-31j',
  'euc-kr': 'korean|cseuckr|csksc56011987|iso-ir-149|ks_c_5601-198[79]|ksc_?5601|windows-949',
};

// Where the standard means a larger encoding than ICU does by the same name.
const CONVERTERS = { gbk: 'gb18030', big5: 'big5-hkscs', 'euc-kr': 'windows-949' };

exports.nameOf = function (label) {
  label = label.replace(/^[\t\n\f\r ]+|[\t\n\f\r ]+$/g, '').toLowerCase();
  if (Object.hasOwn(LABELS, label)) return label;
  return Object.keys(LABELS).find((name) => new RegExp(`^(${LABELS[name]})$`).test(label));
};

// Gives a function from bytes, and whether they are the last, to text.
exports.open = function (name, isFatal) {
  const converter = native.open(CONVERTERS[name] ?? name, isFatal);
  return converter && ((bytes, isLast) => native.convert(converter, bytes, isLast));
};
