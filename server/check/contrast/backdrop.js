({
  /** Marks the root while the body has no background, since a root's own would keep the body's from filling the page. */
  markBareBody() {
    const style = document.body && getComputedStyle(document.body);
    const bare = !style || (style.backgroundImage === 'none' && style.backgroundColor === 'rgba(0, 0, 0, 0)');
    document.documentElement?.toggleAttribute('data-vernier-bare-body', bare && self === top);
  },
})
