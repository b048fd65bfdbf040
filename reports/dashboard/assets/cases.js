
const byID = id => document.getElementById(id);

async function unpack(id) {
  const text = byID(id).textContent;
  const bytes = Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), letter => letter.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

function badge(status) {
  const tones = {pass: "good", correct: "good", won: "good", warn: "warn", inconclusive: "unsure", error: "unsure", not_judged: "plain"};
  return make("span", "badge " + (tones[status] ?? "bad"), status);
}

function drawCandidates(candidates, row) {
  const scores = candidates.map(([, score]) => score), least = Math.min(0, ...scores), span = Math.max(...scores) - least || 1;
  return make("div", "candidates", ...candidates.flatMap(([skill, score]) => {
    const [svg, bar] = ["svg", "rect"].map(tag => document.createElementNS("http://www.w3.org/2000/svg", tag));
    const wanted = row.expected?.split(" or ").includes(skill);
    bar.setAttribute("height", "100%");
    bar.setAttribute("width", 100 * (score - least) / span + "%");
    svg.setAttribute("class", wanted ? "good" : "plain");
    svg.append(bar);
    return [make(wanted ? "b" : "span", "", skill, wanted && " ✓"), make("span", "quiet", score.toFixed(3)), svg];
  }));
}

// The one place where markup is inserted: timelines, which the page's own templates drew and escaped.
const timelines = window.trustedTypes?.createPolicy("timeline", {createHTML: html => html});

function drawTrial(trial, row) {
  const drawn = make("div");
  if (trial.drawn) drawn.innerHTML = timelines?.createHTML(trial.drawn) ?? trial.drawn;
  const titled = (title, content) => content ? [make("h4", "", title), content] : [];
  return make("div", "trial",
    trial.title && make("p", "", badge(trial.outcome), " ", make("b", "", trial.title), " ", make("span", "quiet", trial.facts)),
    ...(trial.problems ?? []).map(problem => make("p", "problem", problem)),
    ...titled("Candidates", trial.candidates && drawCandidates(trial.candidates, row)),
    ...titled("The model said", trial.text && make("pre", "", trial.text)),
    ...titled("Raw reply", trial.raw && make("pre", "", trial.raw)),
    drawn);
}

function drawStanding(standing, row) {
  const several = row.on.length > 1, missed = standing.status !== "pass" || standing.flaky;
  return make("p", "quiet clamp",
    several && badge(standing.status), several && ` ${standing.model}: `,
    standing.flip && badge(standing.flip), standing.flip && " ",
    standing.errors && badge("error"), standing.errors && " ",
    standing.got && "got ", standing.got && make(missed ? "b" : "span", "", standing.got),
    standing.trials > 1 && standing.trials !== standing.errors && ` (${standing.correct} of ${standing.trials} correct)`,
    standing.got && standing.was && `, was ${standing.was}`, standing.why && (standing.got || standing.trials > 1 && standing.trials !== standing.errors) && ": ", standing.why);
}

const worstFirst = ["fail", "inconclusive", "warn", "not_judged", "pass"];
const rankOf = standings => Math.min(...standings.map(standing => worstFirst.indexOf(standing.status)));

// Under a link of one model, standings is that model's alone, and the others have no say in what is shown.
function drawCase({row, standings}, trialsOf) {
  const element = make("details", "case", make("summary", "",
    badge(worstFirst[rankOf(standings)]), make("div", "clamp", row.wants ? row.input : row.id),
    make("div", "", row.wants && make("p", "quiet", "expected ", make("b", "", row.wants)), ...standings.map(standing => drawStanding(standing, row)))));
  element.addEventListener("toggle", async () => {
    const trials = (await trialsOf(row) ?? []).filter(trial => standings.some(standing => standing.model === trial.model));
    element.append(make("div", "",
      make("p", "source", [row.id, row.source, ...row.tags ?? []].filter(Boolean).join(" · ")),
      row.input && make("blockquote", "request", row.input),
      ...trials.map(trial => drawTrial(trial, row)), !trials.length && make("p", "quiet", "No trial ran.")));
  }, {once: true});
  return element;
}

function isShown({row, standings}, show) {
  const status = worstFirst[rankOf(standings)], flaky = standings.some(standing => standing.flaky);
  switch (show) {
  case "": return true;
  case "missed": return status !== "pass" || flaky;
  case "failing": return status === "fail" || status === "inconclusive";
  case "warn": return status === "warn" || flaky;
  case "errors": return standings.some(standing => standing.errors);
  case "lost": case "won": return standings.some(standing => standing.flip === show);
  case "split": return row.on.some(standing => standing.status !== row.status);
  default: return status === show;
  }
}

// A scope is the data attributes of the link that led to the list.
function isInScope({row, standings}, scope) {
  const has = (list, entry) => standings.some(standing => standing[list]?.includes(entry));
  return (!scope.id || row.id === scope.id)
    && (!scope.skill || row.named?.includes(scope.skill) || has("fired", scope.skill))
    && (!scope.expected || (row.expected === scope.expected && !row.weak && has("fired", scope.got)))
    && ["worse", "better"].every(way => !scope[way] || has(way, Number(scope[way])));
}

function searchText(row) {
  return row.text ??= plain([row.id, row.input, row.rest, row.source, row.wants, row.named, row.tags, row.on.map(s => [s.got, s.why])].flat(2).join("\n"));
}

async function listCases() {
  const [list, search, show, next, chip] = ["list", "search", "show", "next", "scope"].map(byID);
  const rows = await unpack("rows");
  rows.forEach((row, place) => { row.place = place; });
  let details, found, scope = {};
  const trialsOf = async row => (await (details ??= unpack("details")))[row.place];

  function drawMore(count) {
    const from = list.children.length;
    list.append(...found.slice(from, from + count).map(entry => drawCase(entry, trialsOf)));
    next.hidden = list.children.length === found.length;
    return list.children[from];
  }
  function find() {
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    found = rows.map(row => ({row, standings: row.on.filter(standing => !scope.model || standing.model === scope.model)}))
      .filter(entry => isShown(entry, show.value) && isInScope(entry, scope) && words.every(word => searchText(entry.row).includes(word)));
    if (scope.model) found.sort((a, b) => rankOf(a.standings) - rankOf(b.standings));
    const label = [scope.model, scope.label, scope.id, scope.skill, scope.expected && `${scope.expected} → ${scope.got}`].filter(Boolean).join(" · ");
    chip.hidden = !label;
    chip.replaceChildren(make("span", "", label, " ✕"));
    chip.title = "Remove this filter";
    byID("count").textContent = `${found.length} of ${rows.length}`;
    list.replaceChildren();
    drawMore(25);
  }
  // A search looks at every case, so it drops whatever a link had set.
  function leaveScope() {
    if (scope.show) show.value = "";
    scope = {};
    find();
  }

  search.oninput = leaveScope;
  show.onchange = () => { scope = scope.id ? {} : {...scope, show: ""}; find(); };
  chip.onclick = () => { leaveScope(); search.focus(); };
  next.onclick = () => drawMore(200).firstChild.focus();
  document.addEventListener("click", event => {
    const link = event.target.closest('a[href="#cases"]');
    if (!link) return;
    scope = {...link.dataset};
    search.value = "";
    show.value = scope.show ?? "";
    find();
    if (scope.id && found.length) list.firstChild.open = true;
  });
  document.addEventListener("keydown", event => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
    event.preventDefault();
    search.focus();
  });
  find();
  performance.mark("cases listed");
}

if (byID("rows")) listCases().catch(error => { byID("count").textContent = `The cases cannot be listed: ${error.message}`; });
