// A person's marks: kept in localStorage, undone in order, and written as TSV.

// The reader takes a quoted cell of many more lines for a stray quotation mark.
const MOST_LINES_IN_CELL = 20;

class Marks {
  // Each mark is an item of its own, so that two tabs never overwrite each other. It holds its sentences, so that it
  // is still downloaded from a later page whose sample lacks its row.
  constructor(corpus) {
    this.prefix = `jodi-marks-1:${corpus}:`;
    this.byPair = new Map();
    this.history = [];
    this.isSaved = true;
    this.withStorage((storage) => Object.keys(storage).forEach((key) => this.take(key, storage.getItem(key))));
  }

  // Follow one item of the storage. Its value is null once it is removed.
  take(key, value) {
    if (key?.startsWith(this.prefix)) this.hold(key.slice(this.prefix.length), JSON.parse(value));
  }

  // 1 for a true translation, 0 for a false one, and undefined for no mark.
  labelOf(row) {
    return this.byPair.get(row.pair)?.label;
  }

  set(row, label) {
    this.history.push([row, this.byPair.get(row.pair)]);
    this.save(row.pair, label === undefined ? null : { texts: row.texts, language: row.language, label });
  }

  // Returns the row whose mark was changed back, if any.
  undo() {
    const [row, mark] = this.history.pop() ?? [];
    if (row) this.save(row.pair, mark);
    return row;
  }

  tsv() {
    const lines = [...this.byPair.values()].map(({ texts, label, language }) => [...texts, label, language]);
    // Quoting the header too tells the reader that the quotation marks are not text. Excel needs the byte-order mark.
    const table = [["src", "tgt", "label", "language"], ...lines];
    return `\ufeff${table.map((cells) => `${cells.map(tsvCell).join("\t")}\n`).join("")}`;
  }

  save(pair, mark) {
    this.hold(pair, mark);
    const key = this.prefix + pair;
    this.withStorage((storage) => (mark ? storage.setItem(key, JSON.stringify(mark)) : storage.removeItem(key)));
  }

  hold(pair, mark) {
    if (mark) this.byPair.set(pair, mark);
    else this.byPair.delete(pair);
  }

  // Storage may be full or forbidden. The marks then last until the page is closed.
  withStorage(action) {
    try {
      action(localStorage);
    } catch {
      this.isSaved = false;
    }
  }
}

function tsvCell(value) {
  if (typeof value === "number") return value;
  const lines = value.split(/\r\n?|\n/);
  const text = lines.length > MOST_LINES_IN_CELL ? lines.join(" ") : value;
  // After a space, which Jodi ignores, a spreadsheet does not take the text for a formula.
  return `"${text.replace(/^[=+\-@]/, " $&").replaceAll('"', '""')}"`;
}
