export class Stock {
  #counts = new Map();

  constructor(entries = []) {
    for (let [name, count] of entries) this.add(name, count);
  }

  add(name, count = 1) {
    if (count == 0) throw new RangeError(`no ${name} to add`);
    this.#counts.set(name, (this.#counts.get(name) ?? 0) + count);
  }

  *[Symbol.iterator]() {
    for (const [name, count] of this.#counts) yield { name, count };
  }
}

export const neverImported = () => undefinedName;
