import { formStyles } from '@dialometer/crowd/form/styles';

export const pageStyles = `${formStyles}
.narrow{max-width:41rem;padding-top:clamp(1rem,9vh,6rem)}
.narrow .card{padding:clamp(1.25rem,5vw,2.5rem)}
.narrow .card>:last-child{margin-bottom:0}
.narrow h2{margin:1.6rem 0 .4rem;font-size:1rem;letter-spacing:0}
.narrow ul{margin:0;padding-left:1.2rem;color:var(--soft);font-size:.95rem}
.narrow li+li{margin-top:.2rem}
.narrow .instructions{font-size:1.05rem}
.emblem{display:block;width:3.25rem;height:3.25rem;margin-bottom:1.1rem;padding:.75rem;border-radius:1rem;background:var(--tint);fill:none;stroke:var(--accent);stroke-width:2;stroke-linecap:round;stroke-linejoin:round}
.facts{display:grid;grid-template-columns:1fr 1fr;gap:.6rem;margin:1.3rem 0 0}
.facts div{padding:.7rem .95rem;border-radius:.75rem;background:var(--page)}
.facts dt{color:var(--soft);font-size:.85rem}
.facts dd{margin:0;font-weight:650}
.code{margin:.4rem 0 0;padding:.9rem 1rem;border:1px dashed var(--accent);border-radius:.75rem;background:var(--tint);font:650 1.5rem/1.3 ui-monospace,monospace;letter-spacing:.06em;text-align:center;overflow-wrap:anywhere;user-select:all}
.top{display:flex;flex-wrap:wrap;align-items:baseline;justify-content:space-between;gap:0 1rem}
.top h1{margin:0;font-size:1.25rem}
.top p{margin:0}
progress{display:block;width:100%;height:.4rem;margin:.7rem 0 .5rem;border:0;border-radius:1rem;background:var(--line);overflow:hidden;appearance:none}
progress::-webkit-progress-bar{background:var(--line)}
progress::-webkit-progress-value{border-radius:1rem;background:var(--accent)}
progress::-moz-progress-bar{border-radius:1rem;background:var(--accent)}
.reminder{margin-bottom:.6rem}
.reminder summary{width:fit-content;padding:.25rem 0;color:var(--soft);font-size:.9rem;cursor:pointer}
.notice{margin:0 0 1rem;padding:.7rem 1rem;border-radius:.75rem;background:var(--tint)}
.notice.fault{background:var(--card);box-shadow:inset 0 0 0 1px var(--fault);font-size:1rem}
.notice a{color:inherit}
@media (min-width:62rem){.sheet>*{position:sticky;top:1rem}}
`;
