/** Names the connected part of a graph that a node is in by one of its nodes, with union-find. */
export function connectedParts<Node>(edges: Iterable<readonly [Node, Node]>): (node: Node) => Node {
  const parents = new Map<Node, Node>();
  function rootOf(start: Node): Node {
    let node = start;
    for (let parent = parents.get(node); parent !== undefined; parent = parents.get(node)) {
      const above = parents.get(parent) ?? parent;
      parents.set(node, above);
      node = above;
    }
    return node;
  }
  for (const [from, to] of edges) {
    const [a, b] = [rootOf(from), rootOf(to)];
    if (a !== b) parents.set(a, b);
  }
  return rootOf;
}
