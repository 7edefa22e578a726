import type { VNode } from "preact";

interface TabsProps<Value> {
  label: string;
  values: Value[];
  chosen: Value;
  text(value: Value): string;
  onChoose(value: Value): void;
}

export function Tabs<Value>({ label, values, chosen, text, onChoose }: TabsProps<Value>): VNode {
  return (
    <div class="tabs" role="tablist" aria-label={label}>
      {values.map((value) => (
        <button
          key={value}
          type="button"
          role="tab"
          aria-selected={value === chosen}
          onClick={() => onChoose(value)}
        >
          {text(value)}
        </button>
      ))}
    </div>
  );
}
