
// One row as an element. Corpus text enters the page only as text nodes.

const QUOTED = /("[^"]*")/;
const TAG_OR_PLACEHOLDER = /(<\/?[a-z][^<>]*>|&#?\w+;|%(?:\d\$|\(\w+\))?[a-z])/i;

function rowElement(row, verdict, data) {
  const item = document.getElementById("row").content.firstElementChild.cloneNode(true);
  const language = data.languages[row.language];
  const about = [
    row.score !== null && `score ${row.score.toFixed(4)}`,
    language?.name,
    row.place,
    verdict.keep !== row.keep && `the job ${row.keep ? "kept" : "rejected"} it`,
  ];
  item.classList.add(verdict.keep ? "kept" : "rejected");
  item.querySelector(".verdict").textContent = verdict.keep ? "Kept" : "Rejected";
  item.querySelector(".reason").append(...isolating(QUOTED, verdict.reason));
  item.querySelector(".about").textContent = about.filter(Boolean).join(" · ");
  item.querySelectorAll(".side").forEach((side, index) => {
    const text = row.texts[index];
    // An Urdu sentence may open with a name in Latin letters, which would mislead dir="auto".
    const latin = countOf(/\p{Script=Latin}/gu, text);
    side.dir = countOf(/\p{Script=Arabic}/gu, text) * 3 > latin ? "rtl" : "ltr";
    if (language && countOf(/\p{L}/gu, text) > latin) side.lang = language.tag;
    side.title = data.columns[index];
    side.append(...highlighted(text, row.highlights[index]));
  });
  if (!row.pair) item.querySelector(".buttons").replaceChildren("Set aside before scoring, so it takes no mark.");
  return item;
}

function highlighted(text, highlights) {
  // The spans count code points, and a string's own indices do not.
  const letters = [...text];
  const part = (start, end) => isolating(TAG_OR_PLACEHOLDER, letters.slice(start, end).join(""));
  const nodes = [];
  let done = 0;
  for (const [start, end, isStrong] of highlights) {
    const mark = document.createElement("mark");
    mark.append(...part(start, end));
    mark.classList.toggle("slight", !isStrong);
    nodes.push(...part(done, start), mark);
    done = end;
  }
  return [...nodes, ...part(done)];
}

// Amid Urdu, two quoted words would otherwise change places, and </b> would read as <b/>.
function isolating(pattern, text) {
  return text.split(pattern).map((part, index) => (index % 2 ? isolated(part) : part));
}

function isolated(text) {
  return Object.assign(document.createElement("bdi"), { textContent: text });
}

function countOf(pattern, text) {
  return text.match(pattern)?.length ?? 0;
}
