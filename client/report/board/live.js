/** Goes up whenever the page is hidden or shown. An answer to an earlier round's question says nothing of the present. */
let round = 0;

/** @param {Partial<typeof known>} news */
function learn(news) {
  const summary = () => JSON.stringify([known.revision, known.running, known.trouble, known.link]);
  const before = summary();
  const recovered = known.link === 'silent' && news.link === 'connected';
  Object.assign(known, news);
  if (summary() !== before) draw();
  if (recovered) for (const image of document.images) if (image.complete && !image.naturalWidth) image.setAttribute('src', image.getAttribute('src') ?? '');
}

/** Asks what has changed, once a second for as long as the round lasts. Work shows only while the answers say so. @param {number} own The round. */
async function follow(own) {
  // A slow answer is still waited for, but the last one is not believed meanwhile.
  const [pulseMS, beliefMS, patienceMS] = [1000, 4000, 60_000];
  const giveUp = () => own === round && learn({ running: [], link: 'silent' });
  while (own === round) {
    const doubt = setTimeout(giveUp, beliefMS);
    /** @type {Pulse | undefined} */
    const pulse = await fetch(`pulse?revision=${known.revision}`, { signal: AbortSignal.timeout(patienceMS) })
      .then(response => (response.ok ? response.json() : undefined)).catch(() => undefined);
    clearTimeout(doubt);
    if (own !== round) return;
    known.token = pulse?.token ?? known.token;
    if (!pulse) giveUp();
    else learn({ view: pulse.view ?? known.view, revision: pulse.revision, running: pulse.running ?? [], trouble: pulse.trouble ?? '', link: 'connected' });
    if (pulse) retryDetail();
    await new Promise(resolve => setTimeout(resolve, pulseMS));
  }
}

/** A hidden page asks nothing, so it gives up its verdict, which would still show in its tab. */
function followWhileVisible() {
  round++;
  if (document.hidden) learn({ running: [], link: 'away' });
  else follow(round);
}
