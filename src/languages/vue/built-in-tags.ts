// The lower-case tags of one word that Vue does not look up as components: those of HTML, SVG and Vue itself.
// HTML's `search` is not among them, as it is not in Vue's own list.

export const BUILT_IN_TAGS: ReadonlySet<string> = new Set(
  `a abbr address area article aside audio b base bdi bdo blockquote body br button canvas caption cite code col
    colgroup data datalist dd del details dfn dialog div dl dt em embed fieldset figcaption figure footer form h1 h2 h3
    h4 h5 h6 head header hgroup hr html i iframe img input ins kbd label legend li link main map mark menu meta meter
    nav noscript object ol optgroup option output p param picture pre progress q rp rt ruby s samp script section select
    small source span strong style sub summary sup table tbody td template textarea tfoot th thead time title tr track u
    ul var video wbr
    animate circle defs desc ellipse filter g image line marker mask metadata path pattern polygon polyline rect set
    stop svg switch symbol text tspan use view
    component slot suspense teleport transition`.split(/\s+/),
);
