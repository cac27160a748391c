// These go into every page and every MTurk HIT, whose size is limited, so they hold no comments.

import { themeStyles } from '@dialometer/core/html';

/** Stands alone, for pages that show transcripts without the form. */
export const transcriptStyles = `
.transcript{--bot:#eef1f6;--bot-ink:#182033;--user:#3450d1;--agent:#dff3e7;--note:#566076;display:flex;flex-direction:column;gap:.7rem;margin:0;padding:0;list-style:none}
.transcript li{display:flex;flex-direction:column;align-items:flex-start;gap:.2rem;min-width:0}
.transcript b{padding:0 .3rem;color:var(--note);font-size:.75rem;font-weight:600;overflow-wrap:anywhere}
.transcript p{box-sizing:border-box;max-width:88%;margin:0;padding:.5rem .85rem;border-radius:.3rem 1.1rem 1.1rem;background:var(--bot);color:var(--bot-ink);line-height:1.45;white-space:pre-wrap;overflow-wrap:anywhere}
.transcript .user{align-items:flex-end}
.transcript .user p{border-radius:1.1rem .3rem 1.1rem 1.1rem;background:var(--user);color:#fff}
.transcript .human p{background:var(--agent)}
.transcript li p.silent{background:none;box-shadow:inset 0 0 0 1px var(--note);color:var(--note);font-style:italic}
.transcript audio{max-width:88%;height:2.4rem}
.transcript details{align-self:stretch}
.transcript summary{width:fit-content;margin:auto;padding:.25rem .8rem;border-radius:1rem;color:var(--note);font-size:.8rem;cursor:pointer}
.transcript summary:hover{background:var(--bot)}
.transcript pre{margin:.15rem 0 .5rem;padding:.5rem .7rem;border-radius:.5rem;background:var(--bot);color:var(--bot-ink);font:.8rem/1.45 ui-monospace,monospace;white-space:pre-wrap;overflow-wrap:anywhere}
@media (prefers-color-scheme:dark){.transcript{--bot:#272e3f;--bot-ink:#e9ecf4;--user:#3f5ad9;--agent:#1d3d2f;--note:#a3adc2}}
`;

export { themeStyles };

export const formStyles = `${themeStyles}
*{box-sizing:border-box}
body{margin:0;background:var(--page);color:var(--ink);font:1rem/1.55 system-ui,-apple-system,"Segoe UI",Roboto,sans-serif;overflow-wrap:break-word}
main{max-width:76rem;margin:auto;padding:1.25rem clamp(.75rem,3vw,2rem) 3rem}
h1,h2{line-height:1.2;letter-spacing:-.015em}
h1{margin:0 0 .9rem;font-size:clamp(1.45rem,4vw,1.85rem)}
h2{margin:2rem 0 .8rem;font-size:1.15rem}
a{color:var(--accent)}
:focus-visible{outline:3px solid var(--accent);outline-offset:2px}
.aside{color:var(--soft);font-size:.9rem;font-weight:400}
.instructions{max-width:46rem;white-space:pre-line}
.card{min-width:0;padding:clamp(1rem,3vw,1.5rem);border:1px solid var(--line);border-radius:1rem;background:var(--card);box-shadow:var(--shadow)}
.sheet{display:grid;gap:1rem;align-items:start}
.questions{display:grid;gap:1.35rem;container-type:inline-size}
.question{min-width:0;margin:0;padding:0;border:0;scroll-margin:1rem}
.prompt{display:block;margin-bottom:.55rem;padding:0;font-weight:600;line-height:1.35}
.fault{margin:0 0 .5rem;color:var(--fault);font-size:.9rem;font-weight:600}
.options{display:grid;gap:.4rem}
.option{display:flex;align-items:center;gap:.65rem;min-width:0;min-height:2.75rem;padding:.45rem .8rem;border:1px solid var(--line);border-radius:.65rem;line-height:1.25;cursor:pointer;transition:background .1s,border-color .1s}
.option span{min-width:0}
.option input{flex:none;width:1.1rem;height:1.1rem;margin:0;accent-color:var(--accent)}
.option:hover{border-color:var(--accent)}
.option:has(:checked){border-color:var(--accent);background:var(--tint);box-shadow:inset 0 0 0 1px var(--accent)}
.option:has(:focus-visible){outline:3px solid var(--accent);outline-offset:1px}
.option:has(:focus-visible) input{outline:0}
.fault+.options .option{border-color:var(--fault)}
.figures{grid-template-columns:repeat(auto-fit,minmax(2.2rem,1fr))}
.figures .option{flex-direction:column;gap:.3rem;padding:.55rem 0 .45rem}
@container (min-width:29rem){
.row{grid-auto-columns:1fr;grid-auto-flow:column}
.row .option{flex-direction:column;gap:.35rem;padding:.6rem .2rem .5rem;font-size:.85rem;text-align:center}
}
textarea,[type=number]{padding:.6rem .75rem;border:1px solid var(--soft);border-radius:.65rem;background:var(--card);color:inherit;font:inherit}
textarea{display:block;width:100%;resize:vertical}
[type=number]{width:9rem}
.actions{display:flex;flex-wrap:wrap;align-items:center;gap:.75rem 1rem;margin:1.5rem 0 0}
.questions .actions{margin:0}
button,.button{display:inline-block;min-width:10rem;padding:.75rem 1.6rem;border:1px solid transparent;border-radius:.7rem;background:var(--accent);color:var(--on-accent);font:inherit;font-weight:600;text-align:center;text-decoration:none;cursor:pointer}
button:hover,.button:hover{filter:brightness(1.1)}
button:disabled{opacity:.6;cursor:not-allowed}
@media (max-width:34rem){.actions>button,.actions>.button{width:100%}}
@media (min-width:62rem){.sheet{grid-template-columns:1fr 1fr;gap:1.25rem}}
${transcriptStyles}`;
