// These go into every page and every MTurk HIT, whose size is limited, so they hold no comments.

import { themeStyles } from '@dialometer/core/html';

/** With `themeStyles`, all that a page needs to show transcripts. */
export const transcriptStyles = `
.transcript{--bot:#eef1f6;--user:#3450d1;--agent:#dff3e7;display:flex;flex-direction:column;gap:.7rem;margin:0;padding:0;list-style:none}
.transcript>li{display:flex;flex-direction:column;align-items:flex-start;gap:.2rem;min-width:0}
.transcript b{padding:0 .3rem;color:var(--soft);font-size:.75rem;font-weight:600}
.transcript>li>:is(p,.prose){box-sizing:border-box;max-width:90%;margin:0;padding:.5rem .85rem;border-radius:.3rem 1.1rem 1.1rem;background:var(--bot);line-height:1.45;overflow-wrap:anywhere}
.transcript>li>p{white-space:pre-wrap}
.transcript>.user{align-items:flex-end}
.transcript>li.user>p{border-radius:1.1rem .3rem 1.1rem 1.1rem;background:var(--user);color:#fff}
.transcript>li.human>p{background:var(--agent)}
.transcript>li[class]>p.silent{background:none;box-shadow:inset 0 0 0 1px var(--soft);color:var(--soft);font-style:italic}
.transcript audio{max-width:90%;height:2.4rem}
.transcript details{box-sizing:border-box;width:90%;padding:0 .7rem;border:1px solid var(--line);border-radius:.6rem;font-size:.85rem;line-height:1.4;overflow-wrap:anywhere}
.transcript details[open]{padding-bottom:.5rem}
.transcript summary{padding:.35rem 0;color:var(--soft);cursor:pointer}
.transcript summary code{padding:0;background:none;color:var(--ink);font:600 1em ui-monospace,monospace}
.transcript .failed{border-color:var(--fault)}
.transcript .failed summary strong{padding:.05rem .5rem;border-radius:1rem;background:var(--fault);color:var(--card);white-space:nowrap}
.transcript .part{display:flex;flex-wrap:wrap;align-items:baseline;padding:.25rem 0;border-top:1px solid var(--line)}
.part>b{width:5rem}
.part>div{flex:1 1 14rem;min-width:0}
.part :is(dl,dd,ol,pre){margin:0;padding:0;font:inherit;white-space:pre-wrap}
.part ol{padding-left:1.7rem}
.part dl>div{display:flex;flex-wrap:wrap;gap:0 .6rem}
.part dt{color:var(--soft)}
.part .nested>dd{width:100%;padding-left:.8rem}
.prose{overflow-wrap:anywhere}
.prose :is(p,ul,ol,pre,blockquote,.table,hr){margin:.5em 0}
.prose h3{margin:.8em 0 .3em;font-size:1em;line-height:1.25}
.prose .h1{font-size:1.2em}
.prose .h2{font-size:1.1em}
.prose.prose>:first-child{margin-top:0}
.prose.prose>:last-child{margin-bottom:0}
.prose :is(ul,ol){padding:0;padding-inline-start:1.5em}
.prose blockquote{padding-inline-start:.7em;border-inline-start:3px solid var(--soft)}
.prose code{padding:.05em .25em;border-radius:.3em;background:var(--card);font:.88em ui-monospace,monospace}
.prose pre{padding:.5em .7em;border-radius:.5em;background:var(--card);white-space:pre-wrap;direction:ltr}
.prose pre code{padding:0}
.prose .table{overflow-x:auto}
.prose table{width:auto;border-collapse:collapse;font-size:.92em;overflow-wrap:normal}
.prose .table :is(th,td){padding:.25em .6em;border:1px solid var(--line);background:var(--card);color:inherit;font-size:1em;text-align:start}
.prose .table .center{text-align:center}
.prose .table .right{text-align:end}
.prose .link{text-decoration:underline}
.prose .image{padding:0 .4em;border:1px dashed;border-radius:.3em}
@media screen and (prefers-color-scheme:dark){.transcript{--bot:#272e3f;--user:#3f5ad9;--agent:#1d3d2f}}
`;

export const formStyles = `${themeStyles}
*{box-sizing:border-box}
[hidden]{display:none!important}
body{margin:0;background:var(--page);color:var(--ink);font:1rem/1.55 system-ui,-apple-system,"Segoe UI",Roboto,sans-serif;overflow-wrap:break-word}
main{max-width:82rem;margin:auto;padding:.75rem clamp(.5rem,2vw,1.5rem)}
h1,h2{line-height:1.2;letter-spacing:-.015em}
h1{margin:0 0 .9rem;font-size:clamp(1.45rem,4vw,1.85rem)}
h2{margin:0 0 .8rem;font-size:1.15rem}
a{color:var(--accent)}
:focus-visible{outline:3px solid var(--accent);outline-offset:2px}
.aside{color:var(--soft);font-size:.9rem;font-weight:400}
.instructions{max-width:46rem;white-space:pre-line}
.fold{margin:0 0 .5rem;padding:0 .9rem;border:1px solid var(--line);border-radius:.75rem;background:var(--card)}
.fold[open]{padding-bottom:.7rem}
.fold summary{padding:.35rem 0;cursor:pointer}
.fold summary h2{display:inline;font-size:.9rem;letter-spacing:0}
.card{min-width:0;padding:clamp(.75rem,3vw,1.25rem);border:1px solid var(--line);border-radius:1rem;background:var(--card);box-shadow:var(--shadow)}
.sheet{display:grid;grid-template-columns:minmax(0,1fr);gap:1rem;align-items:start;margin-top:2rem}
.questions{display:flex;flex-direction:column;padding:0}
.fields{display:grid;gap:.85rem;padding:.9rem clamp(.6rem,2vw,1.1rem);container-type:inline-size}
.reading .fields{width:100%;padding:1rem 0 0}
.reply{display:grid;gap:.4rem;justify-items:start;max-width:33rem;margin:.5rem 0 .9rem;padding-inline-start:.7rem;border-inline-start:3px solid var(--line)}
.reply .fields{padding:0}
.reply>.option{min-height:2.25rem;font-size:.85rem}
.sides{display:grid;grid-template-columns:minmax(0,1fr);gap:1rem}
.sides h2{font-size:1rem}
.questions:not(:has(.fields,.actions)){display:none}
.question{min-width:0;margin:0;padding:0;border:0;scroll-margin:.75rem}
.question :is(input,textarea){scroll-margin:7rem 0 1rem}
.prompt{display:block;margin-bottom:.35rem;padding:0;font-size:.95rem;font-weight:600;line-height:1.3;overflow-wrap:anywhere}
.question:focus-within .prompt{color:var(--accent)}
.fault{display:block;color:var(--fault);font-size:.9rem}
.options{display:grid;gap:.3rem}
.option{position:relative;display:flex;align-items:center;gap:.6rem;min-width:0;min-height:2.75rem;padding:.3rem .8rem;border:1px solid var(--line);border-radius:.6rem;background:var(--page);line-height:1.2;cursor:pointer}
.option span{flex:1;min-width:0;overflow-wrap:anywhere}
.option input{position:absolute;inset:0;width:100%;height:100%;margin:0;opacity:0;cursor:pointer}
.option:hover{border-color:var(--accent)}
.option:has(:checked){border-color:var(--accent);background:var(--accent);color:var(--on-accent)}
.option:has(:focus-visible){outline:2px solid var(--accent);outline-offset:1px}
.question:has(.fault:not([hidden])) :is(.option,[type=text],textarea){border-color:var(--fault)}
.figures{grid-template-columns:repeat(auto-fit,minmax(1.3rem,1fr));gap:2px}
.figures .option{flex-direction:column;justify-content:center;gap:0;padding:.2rem 0}
.figures span{flex:none}
@container (min-width:29rem){
.row{grid-auto-columns:minmax(0,1fr);grid-auto-flow:column}
.row .option{flex-direction:column;gap:0;padding:.25rem .2rem;font-size:.82rem;text-align:center}
.row span{align-content:center}
}
@media (forced-colors:active){.option input{position:static;width:auto;height:auto;opacity:1}}
textarea,[type=text]{padding:.5rem .75rem;border:1px solid var(--soft);border-radius:.6rem;background:var(--card);color:inherit;font:inherit}
textarea{display:block;width:100%;resize:vertical}
[type=text]{width:9rem}
.count{display:block;text-align:end}
.actions{display:flex;flex-wrap:wrap;align-items:center;gap:.75rem 1rem;margin:1.5rem 0 0}
button,.button{display:inline-block;min-width:10rem;padding:.65rem 1.4rem;border:1px solid transparent;border-radius:.7rem;background:var(--accent);color:var(--on-accent);font:inherit;font-weight:600;text-align:center;text-decoration:none;cursor:pointer}
button:hover,.button:hover{filter:brightness(1.1)}
button:disabled{opacity:.6;cursor:not-allowed}
@media (max-width:34rem){.actions>button,.actions>.button{flex:1}}
@media (min-width:60rem){
.sheet{grid-template-columns:minmax(0,1fr) 33rem}
.questions{position:sticky;top:.75rem;max-height:calc(100dvh - 1.5rem)}
.questions .fields{overflow-y:auto}
.keys .reply .fields~.option::before{display:none}
.pair{grid-template-columns:minmax(0,1fr)}
.sides{grid-template-columns:repeat(2,minmax(0,1fr))}
.pair .questions{top:auto;bottom:0;flex-direction:row;align-items:end;max-height:40dvh}
.pair .questions .fields{flex:1;max-height:calc(40dvh - 2px);grid-template-columns:repeat(auto-fit,minmax(20rem,1fr))}
html:has(.pair){scroll-padding:3.5rem 0 40dvh}
.keys .option:not(.own)::before{content:attr(data-key) / "";font:600 .7rem/1.2 ui-monospace,monospace;opacity:.8}
}
${transcriptStyles}`;
