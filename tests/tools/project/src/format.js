export const format = ({ name, ...rest }) => `${name.replace(/^\p{Ll}/u, (first) => first.toUpperCase())}: ${rest.count}`;
