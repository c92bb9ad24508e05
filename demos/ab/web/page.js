// @ts-check
/* The summary and the tables, and the start of the page. The address may name a scene: page.html#coins. */

/** @type {Plot[]} */
let plots = [];
const playback = new Playback(step => plots.forEach(plot => plot.mark(step)));

function showColliders() {
  for (const {collider} of data.results.scenes[0].runs) {
    const item = append(byId('colliders'), 'li');
    append(item, 'b', {textContent: collider}).style.color = `var(--${collider})`;
    item.append(` is ${data.colliders[collider]}.`);
  }
}

/** @param {Element} parent @param {string} scene */
function appendSceneLink(parent, scene) {
  append(parent, 'a', {
    textContent: scene,
    href: `#${scene}`,
    onclick: () => {
      byId('scene').scrollIntoView();
      byId('scene').focus();
    }
  });
}

/** For a page that lacks odesat or a stock collider, and so has no ratios. */
function showOutcomes() {
  for (const {scene, sentence} of data.results.summary.scenes) {
    const item = append(byId('outcomes'), 'li');
    appendSceneLink(item, scene);
    item.append(`: ${sentence}`);
  }
  ['answer', 'ratios'].forEach(id => byId(id).remove());
}

function showRatios() {
  const {baseline, scenes} = data.results.summary;
  /** @type {string[][]} */
  const kinds = data.ratios;
  const body = startTable(byId('answer'), ['scene', ...kinds.map(([, heading]) => heading), 'what happened']);
  byId('answer').createCaption().textContent = `odesat against ${baseline}. Above 1×, odesat is better.`;
  for (const scene of scenes) {
    /** @type {(?number)[]} */
    const ratios = kinds.map(([key]) => scene[key]);
    const {cells} =
        appendRow(body, ['', ...ratios.map(ratio => ratio === null ? '–' : `${fixed(ratio, 1)}×`), scene.sentence]);
    appendSceneLink(cells[0], scene.scene);
    ratios.forEach(
        (ratio, i) => cells[i + 1].className = ratio === null ? '' :
            ratio >= 1.15                                     ? 'good' :
            ratio < 0.95                                      ? 'bad' :
                                                                '');
  }
  byId('ratios').textContent = kinds.map(([, heading, meaning]) => `“${heading}” is ${meaning}.`).join(' ') +
      ' A dash means that a run did not finish with all its bodies, so there is no fair ratio.';
}

/** @param {Scene} scene */
function showFigures({runs, recordings, steps, awake_steps}) {
  const body = startTable(byId('figures'), ['', ...runs.map(run => run.collider)]);
  const {cells} = appendRow(body, ['outcome', ...runs.map(run => run.outcome)]);
  const failures = appendRow(
      body,
      ['failed',
       ...runs.map(
           run => run.outcome === 'unavailable' ? '–' :
               run.failed                       ? 'yes' :
                                                  'no')]);
  runs.forEach((run, i) => cells[i + 1].className = failures.cells[i + 1].className = run.failed ? 'bad' : '');
  for (const [key, heading, decimals, needsWholeRun] of data.figures) {
    const counts = (/** @type {Run} */ run) => run.outcome !== 'unavailable' && (run.comparable || !needsWholeRun);
    const row = appendRow(body, [heading.trim(), ...runs.map(run => fixed(counts(run) ? run[key] : null, decimals))]);
    if (heading[0] === ' ') row.cells[0].className = 'inner';
  }
  const notes = recordings.filter(({fault}) => fault).map(({fault}) => `${fault}.`);
  if (runs.some(run => !run.comparable && run.steps))
    notes.push('A run that did not finish with all its bodies had less to do, so its averages are left out.');
  notes.push('A run has failed if it aborted, lost bodies or gave an invalid contact.');
  notes.push('The runs drift apart, so “same poses” replays one recording through each collider.');
  if (awake_steps < steps)
    notes.push(
        `“While awake” is the ${fixed(awake_steps)} steps on which the bodies were awake in every run that finished.`);
  byId('notes').textContent = `${notes.join(' ')} This is odesat ${data.results.version}, with ${data.results.simd}.`;
}

function showScene() {
  /** @type {Scene} */
  const scene = data.results.scenes.find((/** @type {Scene} */ each) => `#${each.scene}` === location.hash) ??
      data.results.scenes[0];
  for (const button of byId('scenes').children) button.setAttribute('aria-pressed', button.textContent === scene.scene);
  const drawn = scene.parts.filter(part => part.role === FREE).length;
  byId('summary').textContent =
      `${scene.summary[0].toUpperCase()}${scene.summary.slice(1)}: ${fixed(scene.free_bodies)} bodies` +
      `${drawn < scene.free_bodies ? ` (${drawn} are drawn)` : ''}, ground: ${scene.ground}.`;
  showFigures(scene);
  plots = showPlots(scene, playback);
  playback.show(scene);
}

showVerdict(data.results.summary.decision, data.results.summary.verdict);
(data.results.summary.has_ratios ? showRatios : showOutcomes)();
showColliders();
for (const {scene} of data.results.scenes)
  append(byId('scenes'), 'button', {textContent: scene, onclick: () => location.hash = scene});
addEventListener('hashchange', showScene);
addEventListener('resize', () => plots.forEach(plot => plot.draw()));
showScene();
showCulling();
