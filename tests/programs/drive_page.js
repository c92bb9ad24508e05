// Appended to odesat-ab's page: works every control, and puts the verdict in the title.
const inkOf = canvas => canvas.toDataURL();
function drivePage() {
  for (const each of results.scenes) {
    location.hash = each.scene;
    showScene();
    if (document.querySelectorAll('#views canvas').length !== 3) return 'a view is missing';
    if (document.querySelectorAll('#figures tr').length < 10) return 'the table is short';
    const plots = [...document.querySelectorAll('#plots canvas')].map(inkOf);
    if (new Set(plots).size !== 6) return 'two plots are the same';
    const view = document.querySelector('#views figure:last-child canvas'), withContacts = inkOf(view);
    byId('contacts').click();
    if (inkOf(view) === withContacts && each.runs[2].film.at(-1).contacts.length) return 'no contact points are drawn';
    byId('contacts').click();
    byId('time').value = 0;
    byId('time').dispatchEvent(new Event('input'));
    if (inkOf(view) === withContacts || !byId('step').textContent.startsWith('step 1 '))
      return 'the slider does nothing';
  }
  const shallow = inkOf(byId('culling'));
  byId('overlap').value = byId('overlap').max;
  byId('overlap').dispatchEvent(new Event('input'));
  if (inkOf(byId('culling')) === shallow) return 'the culling view does not change';
  byId('play').click();
  return byId('play').textContent === 'Pause' ? 'works' : 'does not play';
}
document.title = `verdict: ${drivePage()}`;
setPlaying(false);
