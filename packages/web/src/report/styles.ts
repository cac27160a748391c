import { themeStyles } from '@dialometer/core/html';
import { transcriptStyles } from '@dialometer/crowd/form/styles';

const page = `
:root{--second:#c77700;--third:#00876c;--muted:#8790a5;--bad:#c8481a;--good-ink:#0a6b4a;--good-tint:#e0f4ea;--bad-ink:#a1330d;--bad-tint:#fdebe3;--doubt-ink:#845200;--doubt-tint:#fdf3d8}
@media screen and (prefers-color-scheme:dark){:root{--second:#f0b04a;--third:#4fd1ae;--muted:#7d879e;--bad:#ff9468;--good-ink:#7fe0b8;--good-tint:#15352a;--bad-ink:#ffb193;--bad-tint:#43231a;--doubt-ink:#f3cd7a;--doubt-tint:#382d14}}
*{box-sizing:border-box}
body{margin:0;background:var(--page);color:var(--ink);font:.9375rem/1.55 Inter,system-ui,-apple-system,"Segoe UI",Roboto,sans-serif;overflow-wrap:break-word;-webkit-text-size-adjust:100%}
.masthead,main,footer{max-width:68rem;margin:auto;padding:0 clamp(.9rem,3vw,2rem)}
.masthead{display:flex;flex-wrap:wrap;align-items:center;justify-content:space-between;gap:.3rem 1rem;padding-top:1.3rem;color:var(--soft);font-size:.85rem;overflow-wrap:anywhere}
.brand{display:inline-flex;align-items:center;gap:.4rem;color:var(--ink);font-size:.95rem;font-weight:650;letter-spacing:-.01em}
.brand svg{width:1.35rem;fill:none;stroke:var(--accent);stroke-width:2.6;stroke-linecap:round}
main{padding-bottom:3.5rem}
footer{padding-bottom:2.5rem;color:var(--soft);font-size:.8rem}
h1{margin:clamp(1.4rem,4vw,2.4rem) 0 .7rem;font-size:clamp(1.7rem,4.4vw,2.55rem);font-weight:680;line-height:1.12;letter-spacing:-.03em;overflow-wrap:anywhere;text-wrap:balance}
h2{margin:3rem 0 .9rem;font-size:1.3rem;font-weight:650;line-height:1.25;letter-spacing:-.02em}
h3,.lead h2{margin:0;font-size:1rem;font-weight:620;line-height:1.35;letter-spacing:-.005em}
h4{margin:1rem 0 .2rem;font-size:.9rem;font-weight:620}
h4+.about{margin-bottom:.2rem}
.examples{margin:0;padding:0;list-style:none;font-size:.875rem;overflow-wrap:anywhere}
.examples li{padding:.2rem 0}
.examples span{margin-left:.3rem;color:var(--soft)}
.chart a:not(:hover){color:inherit;text-decoration-color:var(--muted)}
a{color:var(--accent);text-underline-offset:.15em}
b{font-weight:620}
small{color:var(--soft);font-size:.8rem;font-weight:400}
code{display:inline-block;padding:.05em .4em;border-radius:.35rem;background:var(--tint);color:var(--ink);font:.88em ui-monospace,SFMono-Regular,Menlo,"DejaVu Sans Mono",monospace}
summary{cursor:pointer}
:focus-visible{outline:3px solid var(--accent);outline-offset:2px}
.unseen{position:absolute;width:1px;height:1px;margin:0;overflow:hidden;clip-path:inset(50%)}
.lede{max-width:50rem;margin:0 0 1.6rem;color:var(--soft);font-size:clamp(1rem,2.2vw,1.15rem);line-height:1.5;text-wrap:pretty}
.lede a{white-space:nowrap}
.card{min-width:0;margin-bottom:1rem;padding:clamp(1rem,3vw,1.5rem);border:1px solid var(--line);border-radius:.9rem;background:var(--card)}
.lead{box-shadow:var(--shadow)}
.about{margin:.15rem 0 1rem;color:var(--soft);font-size:.875rem}
.about:last-child,.card>.missing:last-child{margin-bottom:0}
.footnote{margin:.9rem 0 0;color:var(--soft);font-size:.8rem}
.missing{margin:0 0 1rem;padding:1rem 1.25rem;border:1px dashed var(--muted);border-radius:.9rem;color:var(--soft)}
h3+.missing{margin-top:.8rem}
.columns{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(100%,24rem),1fr));gap:0 1rem}
.columns>:first-child:nth-last-child(odd){grid-column:1/-1}
.card>details:not(.dialog){margin-top:1rem}
.card>details:not(.dialog)>summary{width:fit-content;padding:.2rem 0;color:var(--accent);font-size:.875rem}
dt{color:var(--soft);font-size:.75rem}
dd{margin:0}
.facts{display:grid;grid-template-columns:repeat(auto-fill,minmax(8rem,1fr));gap:.8rem 1rem;margin:0 0 1.2rem}
.facts:last-child{margin-bottom:0}
.facts dd{font-size:1.3rem;font-weight:620;line-height:1.3;letter-spacing:-.02em}
.methods{max-width:50rem;margin:0;font:1.02rem/1.65 Charter,Georgia,"Liberation Serif",serif;user-select:all}
.tag{display:inline-block;max-width:100%;margin:.1rem 0;padding:.08rem .55rem;border-radius:.7rem;background:var(--page);box-shadow:inset 0 0 0 1px var(--line);font-size:.8rem;font-weight:550}
.tag.good,.tag.bad{box-shadow:none}
.tag.good{background:var(--good-tint);color:var(--good-ink)}
.tag.bad{background:var(--bad-tint);color:var(--bad-ink)}
`;

const checks = `
.checks{display:grid;grid-template-columns:repeat(4,1fr);gap:.75rem;margin:0;padding:0;list-style:none}
.checks li{display:grid;grid-template-columns:auto minmax(0,1fr);align-content:start;gap:.25rem .45rem;padding:.9rem .95rem;border:1px solid var(--line);border-radius:.9rem;background:var(--card);font-size:.82rem;line-height:1.45}
.checks svg{width:1.15rem;height:1.25rem;fill:none;stroke:var(--soft);stroke-width:2;stroke-linecap:round;stroke-linejoin:round}
.checks b{font-size:.875rem;letter-spacing:-.01em}
.checks span{grid-column:1/-1;color:var(--soft)}
.checks .sound svg{stroke:var(--good-ink)}
.checks .doubtful{border-color:transparent;background:var(--doubt-tint)}
.checks .doubtful svg{stroke:var(--doubt-ink)}
.checks .doubtful code{background:var(--card)}
@media (max-width:58rem){.checks{grid-template-columns:1fr 1fr}}
@media (max-width:30rem){.checks{grid-template-columns:1fr;gap:.5rem}}
`;

const tables = `
table{width:100%;border-collapse:collapse}
th{font-weight:450;text-align:left}
thead th{padding-bottom:.35rem;color:var(--soft);font-size:.75rem;vertical-align:bottom}
.figure,.more,.numeric,.ticks{font-variant-numeric:tabular-nums}
.chart{--row:2.25rem;table-layout:fixed}
.chart th,.chart td{padding-top:0;padding-bottom:0}
.chart thead th{padding-bottom:.35rem}
.brief thead th:first-child{width:6.5rem}
.short thead th:first-child{width:10rem}
.medium thead th:first-child{width:27%}
.wordy{--row:2.6rem}
.wordy thead th:first-child{width:40%}
.wordy:has(.more~.more~.more) thead th:first-child{width:28%}
.chart tbody th{padding:.25rem 0;line-height:1.25;overflow-wrap:anywhere}
.chart th small{display:inline-block}
.chart th bdi{margin-right:.15rem}
.chart .strip{padding-right:2.8rem;padding-left:1rem}
.strip svg{display:block;width:100%;height:var(--row);overflow:visible}
.strip line{vector-effect:non-scaling-stroke}
.ticks{display:flex;justify-content:space-between}
.ticks span{display:flex;justify-content:center;width:0;white-space:nowrap}
.chart .figure{width:9rem;white-space:nowrap}
.figure b{display:inline-block;min-width:2.45em}
.chart .more{width:5.2rem;padding-right:0;color:var(--soft);text-align:right}
.chart td.more{font-size:.875rem}
.chart .group th{padding:.7rem 0 .1rem;font-weight:620}
.chart tbody:first-of-type .group th{padding-top:0}
.chart tbody:has(.group){--row:1.75rem}
.lead .chart tbody:not(:has(tr:nth-child(5))){--row:3rem;font-size:1.1rem}
.lead .chart tbody:not(:has(tr:nth-child(5))) [stroke-opacity]{stroke-width:calc(var(--row) / 2.6)}
.lead .chart tbody th{font-weight:600}
.lead :is(.medium,.wordy) thead th:first-child{width:min(12rem,20vw)}
@media screen and (min-width:46.01rem) and (max-width:60rem){.chart .more{width:3.9rem}.chart .strip{padding-right:1.2rem}}
.compact .chart{--row:1.9rem;font-size:.875rem}
.compact .chart thead th:first-child{width:9.5rem}
.compact .chart .strip{padding-right:1.4rem}
.compact .chart .figure{width:2.6rem;text-align:right}
.picture svg{display:block;width:100%;max-width:30rem;height:auto;color:var(--soft);font:12px Inter,system-ui,sans-serif}
.plain th,.plain td{padding-right:1rem;padding-left:0}
.plain td{padding-top:.55rem;padding-bottom:.55rem;border-top:1px solid var(--line);vertical-align:baseline;overflow-wrap:anywhere}
.plain tr>:last-child{padding-right:0}
.plain th.wide:first-child{width:44%}
.plain .numeric{text-align:right;white-space:nowrap}
@media screen and (max-width:46rem){
.chart,.chart thead,.chart tbody,.plain,.plain tbody{display:block}
.chart tr{display:flex;flex-wrap:wrap;align-items:baseline;gap:0 .8rem}
.chart tbody tr{--row:1.6rem;padding-top:.45rem}
.chart tr>th:first-child{flex:1 1 0;min-width:0}
.plain thead,.chart thead .more,.chart td.more:empty{display:none}
.chart .strip{order:1;flex-basis:100%;padding-right:.9rem;padding-left:.5rem}
.chart td.more{order:2;width:auto;padding:0;color:var(--ink);font-size:.75rem}
.chart td.more::before{content:attr(data-heading) " ";color:var(--soft)}
.chart thead .strip{padding-bottom:0}
.chart .figure,.compact .chart .figure{width:auto;padding-right:0}
.figure b{min-width:0}
.plain tr{display:grid;grid-template-columns:1fr 1fr;gap:.4rem 1rem;padding:.75rem 0;border-top:1px solid var(--line)}
.card>.plain:first-child tr:first-child{padding-top:0;border:0}
.plain td{min-width:0;padding:0;border:0}
.plain .numeric{text-align:left}
.plain td:empty{display:none}
.plain .wide{grid-column:1/-1}
.plain td:not(.wide)::before{content:attr(data-heading);display:block;color:var(--soft);font-size:.75rem}
}
`;

const dialogs = `
.list{padding:0}
.dialog+.dialog{border-top:1px solid var(--line)}
.dialog>summary{position:relative;display:flex;flex-wrap:wrap;align-items:baseline;justify-content:space-between;gap:.2rem 1rem;padding:.8rem 1.25rem .8rem 2.4rem;list-style:none;overflow-wrap:anywhere}
.dialog>summary::-webkit-details-marker{display:none}
.dialog>summary::before{content:"";position:absolute;top:1.3rem;left:1.1rem;width:.45rem;height:.45rem;border:solid var(--soft);border-width:0 1.5px 1.5px 0;rotate:-45deg}
.dialog[open]>summary::before{rotate:45deg}
.id{margin-right:.3rem;font-weight:600}
.opened{display:grid;grid-template-columns:minmax(0,2fr) minmax(0,5fr);gap:1rem 2.5rem;padding:.4rem 1.25rem 1.5rem 2.4rem;font-size:.875rem}
.why p{margin:0 0 1rem}
.why b{display:block;margin-bottom:.25rem}
.why p:has(+ul){margin:0}
.reasons{margin:0 0 1rem;padding-left:1.1rem}
.reasons small{display:inline-block}
.reasons ::marker{color:var(--muted)}
.skipped{margin:1rem 0;color:var(--soft);font-size:.8rem;text-align:center}
.opened .transcript{gap:.35rem}
@media (max-width:46rem){.opened{grid-template-columns:minmax(0,1fr);gap:0;padding:.2rem 1rem 1.2rem}}
`;

const print = `
@page{margin:14mm}
@media print{
html{color-scheme:light;font-size:11.5px;print-color-adjust:exact;-webkit-print-color-adjust:exact}
body{background:none}
.masthead,main,footer{max-width:none;padding:0}
h1{font-size:2.3rem}
h2{margin-top:2rem}
h2,h3,.about,.dialog>summary{break-after:avoid}
.card:not(.list,:has(details)),.checks,tr,.transcript>li{break-inside:avoid}
.lead{box-shadow:none}
.checks{grid-template-columns:repeat(4,1fr)}
.dialog>summary::before{display:none}
:is(.card>details,.dialog)::details-content{content-visibility:visible}
.dialog>summary{padding-left:1.25rem}
.opened{grid-template-columns:1fr 3fr;padding-left:1.25rem}
.opened .transcript{gap:.1rem}
.opened .transcript>li{display:grid;grid-template-columns:5.5rem 1fr;align-items:baseline;gap:0}
.opened .transcript>li>:not(b){grid-column:2;max-width:none;padding:0;background:none;box-shadow:none;color:var(--ink)}
.opened .transcript .user p{font-weight:600}
}
`;

export const reportStyles =
  themeStyles + transcriptStyles + page + checks + tables + dialogs + print;
