// Elements are made here and nowhere else. A string is always text, never markup.

const SVG_TAGS = new Set(['svg', 'path', 'line']);
const HANDLERS = ['onclick', 'onchange', 'onsubmit'];

/** h('td.number', {title: '...'}, 'text'). The attributes are optional; null, false and '' children are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith('on')) element[name] = value;
    else if (name.startsWith('--')) element.style.setProperty(name, value);
    else element.setAttribute(name === 'key' ? 'data-key' : name, value === true ? '' : value);
  }
  element.append(...nodes(children));
  return element;
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== '')
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

/** Gives an element these children, keeping the nodes that fit, so that focus and selection outlast an update. */
export function patch(parent, ...children) {
  const wanted = nodes(children);
  const keyed = new Map([...parent.children].filter(keyOf).map((child) => [keyOf(child), child]));
  const keys = new Set(wanted.map(keyOf));
  keyed.forEach((child, key) => keys.has(key) || child.remove());
  let next = parent.firstChild;
  for (const fresh of wanted) {
    const old = keyOf(fresh) ? keyed.get(keyOf(fresh)) : next && !keyOf(next) && next;
    keyed.delete(keyOf(fresh));
    const node = old && old.nodeName === fresh.nodeName ? update(old, fresh) : fresh;
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
  while (next) {
    const surplus = next;
    next = next.nextSibling;
    surplus.remove();
  }
}

function keyOf(node) {
  return node.dataset?.key;
}

function update(old, fresh) {
  if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  const becomesSelected = fresh.hasAttribute('selected') && !old.hasAttribute('selected');
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy refuses the attribute, and allows the property.
    if (name === 'style') old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = fresh[name];
  // Once someone has chosen, the attribute no longer moves the choice. It moves only when the page's own wish has changed.
  if (becomesSelected) old.selected = true;
  patch(old, [...fresh.childNodes]);
  return old;
}
