// <starfold-app> as a controlled component in React 19.
import { useEffect, useRef, useState } from "react";
import type { Review, Selection } from "starfold";
import type { StarfoldAppElement } from "starfold/element";
import "starfold/element";
import type {} from "starfold/react";

export interface Feedback {
  stars: number;
  comment: string;
}

export function ReviewExplorer({ rows }: { rows: Feedback[] }) {
  const app = useRef<StarfoldAppElement>(null);
  const [selection, setSelection] = useState<Selection>({});
  const [clicked, setClicked] = useState<Review>();

  useEffect(() => {
    const options = { fields: { rating: "stars", text: "comment" }, scale: { min: 1, max: 5 } };
    // The element shows a failure itself, and reports it as `starfold-error`.
    app.current?.open(rows, options).catch(() => {});
  }, [rows]);

  return (
    <>
      <button type="button" onClick={() => setSelection({ sentiment: "negative" })}>
        Show negative reviews
      </button>
      <output aria-label="Selection">{JSON.stringify(selection)}</output>
      <output aria-label="Clicked review">{clicked?.text}</output>
      <starfold-app
        ref={app}
        view="reviews"
        selection={selection}
        onstarfold-selectionchange={(event) => setSelection(event.detail.selection)}
        onstarfold-reviewclick={(event) => setClicked(event.detail.review)}
      />
    </>
  );
}
