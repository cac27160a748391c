import { formStyles } from './styles.ts';

/** For the pages that `serve` shows, beyond what an MTurk HIT has. */
export const pageStyles = `${formStyles}
.narrow{max-width:41rem;padding-top:clamp(1rem,6vh,6rem)}
.narrow .card{padding:clamp(1.25rem,5vw,2.5rem)}
.narrow .card>:last-child{margin-bottom:0}
.narrow .card>h2{margin:1.6rem 0 .4rem;font-size:1rem;letter-spacing:0}
.narrow .card>ul{margin:0;padding-inline-start:1.2rem;color:var(--soft);font-size:.95rem}
.narrow .instructions{font-size:1.05rem}
.emblem{display:block;width:3.25rem;height:3.25rem;margin-bottom:1.1rem;padding:.75rem;border-radius:1rem;background:var(--tint);fill:none;stroke:var(--accent);stroke-width:2;stroke-linecap:round;stroke-linejoin:round}
.facts{display:flex;flex-wrap:wrap;gap:.6rem;margin:1.3rem 0 0}
.facts div{flex:1 1 7.5rem;padding:.7rem .95rem;border-radius:.75rem;background:var(--page)}
.facts dt{color:var(--soft);font-size:.85rem}
.facts dd{margin:0;font-weight:650}
.code{margin:.4rem 0 0;padding:.9rem 1rem;border:1px dashed var(--accent);border-radius:.75rem;background:var(--tint);font:650 1.5rem/1.3 ui-monospace,monospace;letter-spacing:.06em;text-align:center;overflow-wrap:anywhere;user-select:all}
.contact{margin-top:1.5rem;padding-top:1rem;border-top:1px solid var(--line)}
.step{padding-top:0}
.step .sheet{margin:0}
.top{position:sticky;top:0;z-index:1;display:flex;flex-wrap:wrap;align-items:baseline;justify-content:space-between;gap:0 1rem;padding:.75rem 0 .6rem;background:var(--page)}
.top h1{margin:0;font-size:1.15rem}
.top p{margin:0}
progress{display:block;width:100%;height:.3rem;margin-top:.4rem;border:0;border-radius:1rem;background:var(--line);overflow:hidden;appearance:none}
progress::-webkit-progress-bar{background:var(--line)}
progress::-webkit-progress-value{border-radius:1rem;background:var(--accent)}
progress::-moz-progress-bar{border-radius:1rem;background:var(--accent)}
.notice{margin:0 0 .5rem;padding:.6rem .9rem;border-radius:.75rem;background:var(--tint)}
.notice[role=alert]{background:var(--card);box-shadow:inset 0 0 0 1px var(--fault);color:var(--fault);font-weight:600}
.skip{position:fixed;top:.5rem;z-index:3}
.skip:not(:focus),.unseen{position:fixed;top:0;width:1px;min-width:0;height:1px;padding:0;overflow:hidden;clip-path:inset(50%)}
.step .actions{flex-wrap:nowrap;justify-content:flex-end;margin:0;padding:.55rem 1.1rem;border-top:1px solid var(--line)}
.step .actions a{order:-1;padding:.5rem}
.step .actions p{display:none;order:-1;flex:1;margin:0;font-size:.8rem;line-height:1.25}
@media (min-width:60rem){
.step .questions{margin-top:.75rem}
.keys .step .actions p{display:block}
.step .pair .actions{padding-bottom:.9rem;border:0}
.step .questions>.actions:nth-child(2){border:0}
}
@media not (min-width:60rem){
html{scroll-padding:3.5rem 0 4.25rem}
.step{padding-bottom:5rem}
.step .actions{position:fixed;inset:auto 0 0;z-index:2;background:var(--card)}
}
`;
