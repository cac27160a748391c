import { reportStyles } from '../report/styles.ts';

export const dashboardStyles = `${reportStyles}
.bar{border-bottom:1px solid var(--line);background:var(--card)}
.bar .masthead{padding-top:.9rem}
nav{display:flex;flex-basis:100%;flex-wrap:wrap;gap:0 clamp(.55rem,2.8vw,1.6rem);font-size:clamp(.76rem,3.2vw,.9rem)}
nav a{margin-bottom:-1px;padding:.65rem 0;border-bottom:2px solid transparent;color:var(--soft);font-weight:550;text-decoration:none;white-space:nowrap}
nav a:hover,nav [aria-current]{color:var(--ink)}
nav [aria-current]{border-color:var(--accent)}
.scope{position:relative;max-width:60%;color:var(--ink);font-weight:550}
.scope summary{display:flex;align-items:center;gap:.55rem;padding:.25rem .7rem;border:1px solid var(--line);border-radius:.55rem}
.scope summary::-webkit-details-marker{display:none}
.scope summary::after{content:"";flex:none;width:.4rem;height:.4rem;margin-top:-.2rem;border:solid var(--soft);border-width:0 1.5px 1.5px 0;rotate:45deg}
.scope ul{position:absolute;right:0;z-index:1;width:max-content;min-width:100%;max-width:80vw;margin:.3rem 0;padding:.3rem;border:1px solid var(--line);border-radius:.6rem;background:var(--card);box-shadow:var(--shadow);list-style:none}
.scope a{display:block;padding:.4rem .7rem;border-radius:.4rem;color:inherit;text-decoration:none}
.scope a:hover{background:var(--tint)}
.title{margin:1.8rem 0 1rem;font-size:1.65rem;letter-spacing:-.025em}
.intro{margin:-.7rem 0 1.2rem;color:var(--soft);overflow-wrap:anywhere}
:is(.intro,.notice)+section:not(.card)>h2{margin-top:1.8rem}
section.card>h2{margin:0 0 .8rem;font-size:1rem;letter-spacing:-.005em;overflow-wrap:anywhere}
section.card>h2+.about{margin-top:-.6rem}
.name{margin-right:.2rem;font-weight:550}
.name:not(:hover){text-decoration-color:var(--line)}
.sample{color:var(--soft);font-size:.875rem}
.notice{margin:0 0 1rem;padding:.7rem 1rem;border-radius:.7rem;background:var(--good-tint)}
.notice.doubtful{background:var(--doubt-tint)}
.notice code{background:var(--card)}
button,.button,select,input{min-height:2.35rem;max-width:100%;padding:.35rem .8rem;border:1px solid var(--muted);border-radius:.55rem;background:var(--card);color:var(--ink);font:inherit}
button,.button{display:inline-flex;align-items:center;justify-content:center;border-color:var(--line);font-size:.875rem;font-weight:550;text-decoration:none;white-space:nowrap;cursor:pointer}
button:hover,.button:hover{border-color:var(--accent)}
.primary{border-color:transparent;background:var(--accent);color:var(--on-accent)}
.buttons{display:flex;flex-wrap:wrap;gap:.5rem}
form+.footnote{max-width:50rem}
.fields{display:flex;flex-wrap:wrap;align-items:end;gap:.6rem;margin-bottom:1rem}
.fields label{flex:1 1 8.5rem;min-width:0}
.fields label:has([type=search],[type=url]){flex:3 1 18rem}
.fields span{display:block;margin-bottom:.15rem;color:var(--soft);font-size:.8rem}
.fields :is(input,select){width:100%;height:2.35rem}
.choices{margin:.8rem 0 -.6rem;font-size:.85rem}
.choices summary{width:fit-content;padding:.2rem 0;color:var(--soft)}
.choices form{margin-top:.4rem}
.count{margin:0 0 .6rem;color:var(--soft);font-size:.875rem}
.back{margin:1rem 0 -1rem;font-size:.875rem}
.new-batch{margin-top:2rem}
.address{user-select:all;overflow-wrap:anywhere}
.notice.done{position:sticky;top:.5rem;z-index:2;margin-top:.8rem;box-shadow:var(--shadow)}
:target{scroll-margin-top:30vh}
#gap{scroll-margin-top:0}
mark{padding:0 .1em;border-radius:.2em;background:var(--doubt-tint);color:var(--ink);font-weight:620}
.transcript>li.noted{padding:.4rem;border-radius:.7rem;box-shadow:inset 0 0 0 2px var(--bad)}
.transcript>li>small{padding:0 .3rem;color:var(--bad-ink);font-weight:550}
.metadata{overflow-wrap:anywhere}
.split{display:grid;grid-template-columns:minmax(0,1fr) minmax(0,1fr);align-items:start;gap:0 1rem;font-size:.9rem}
.split .transcript{gap:.4rem}
.decide{padding-top:1rem;border-top:1px solid var(--line)}
.decide label{display:block;margin-bottom:.5rem;font-weight:620}
.decide :is(select,input){flex:1 1 8rem;min-width:0}
.decide form+form{margin-top:.8rem}
.responses{margin:0;padding:0;list-style:none}
.responses li{display:grid;grid-template-columns:minmax(0,1fr) auto;align-items:center;gap:0 1rem;padding:.7rem 0 .8rem;border-top:1px solid var(--line);overflow-wrap:anywhere}
.responses li:last-child{padding-bottom:0}
.responses li>*{grid-column:1/-1}
.responses li>.who{grid-column:1}
.responses li>form{grid-area:1/2}
.responses button{min-height:2rem;padding:.2rem .7rem}
.responses p{margin:0}
.responses .reason{margin-top:.3rem;color:var(--bad-ink);font-size:.82rem}
.responses .reason::first-letter{text-transform:uppercase}
.answers{display:flex;flex-wrap:wrap;gap:.2rem 1.4rem;margin:.35rem 0 0;font-size:.875rem}
.meters{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(100%,17rem),1fr));gap:1rem 2rem;margin-bottom:1.4rem}
.meters label{display:flex;flex-wrap:wrap;justify-content:space-between;gap:.35rem .5rem;font-size:.85rem}
.meters span{color:var(--soft)}
progress{flex-basis:100%;height:.5rem;overflow:hidden;border:0;border-radius:1rem;background:var(--line);appearance:none}
progress::-webkit-progress-bar{background:none}
progress::-webkit-progress-value{background:var(--accent)}
progress::-moz-progress-bar{background:var(--accent)}
@media (max-width:46rem){
.split{grid-template-columns:minmax(0,1fr)}
}
@media print{nav,form,.buttons,.choices,.new-batch{display:none}}
`;
