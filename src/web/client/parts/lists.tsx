import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { fetchItems, type Listing, type Loading, useLoad } from "./data.ts";
import { Failure } from "./failure.tsx";

export function Loaded<Data>({
  from,
  children,
}: {
  from: Loading<Data>;
  children(data: Data): ComponentChildren;
}): VNode {
  return (
    <>
      <Failure error={from.error} />
      {from.data === undefined ? !from.error && <p class="muted loading">Loading…</p> : children(from.data)}
    </>
  );
}

interface SectionProps {
  title?: string;
  about?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Section({ title, about, actions, children }: SectionProps): VNode {
  return (
    <section class="stack part">
      <header>
        <div>
          {title && <h2>{title}</h2>}
          {about && <p class="muted">{about}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

interface ItemProps {
  title: ComponentChildren;
  badge?: ComponentChildren;
  /** The empty ones are left out. */
  details?: (string | false | null | undefined)[];
  below?: ComponentChildren;
  /** Its controls. */
  children?: ComponentChildren;
}

export function Item({ title, badge, details = [], below, children }: ItemProps): VNode {
  return (
    <li>
      <div>
        <bdi class="title">{title}</bdi> {badge}
        <small class="hint">
          {details.filter(Boolean).map((detail) => (
            <span key={detail}>
              <bdi>{detail}</bdi>
            </span>
          ))}
        </small>
        {below}
      </div>
      {children && <div class="row">{children}</div>}
    </li>
  );
}

interface ListProps<T> {
  of: Listing;
  size?: number;
  /** What to say when there is nothing. */
  empty?: ComponentChildren;
  /** The list is kept fresh while this holds for an item. */
  unsettled?(item: T): boolean;
  children(item: T): VNode;
}

/** A paged field as a list that grows on request. */
export function List<T>({ of, size = 50, empty, unsettled = () => false, children }: ListProps<T>): VNode {
  const [count, setCount] = useState(size);
  const loading = useLoad(
    [of, count],
    () => fetchItems<T>(of, count),
    ({ items }) => items.some(unsettled),
  );
  return (
    <Loaded from={loading}>
      {({ items, more }) => (
        <>
          {items.length > 0 ? (
            <ul class="items">{items.map(children)}</ul>
          ) : (
            empty && <p class="empty">{empty}</p>
          )}
          {more && (
            <div class="row">
              <button type="button" onClick={() => setCount(count + size)}>
                Show more
              </button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
