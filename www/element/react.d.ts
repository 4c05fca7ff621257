// `import type {} from "starfold/react"` types <starfold-app> for React 19.
import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type {
  StarfoldAppAttributes,
  StarfoldAppElement,
  StarfoldAppEventMap,
} from "starfold/element";

type Listeners = {
  [Type in keyof StarfoldAppEventMap as `on${Type}`]?: (event: StarfoldAppEventMap[Type]) => void;
};

export type StarfoldAppProps = DetailedHTMLProps<
  HTMLAttributes<StarfoldAppElement>,
  StarfoldAppElement
> &
  StarfoldAppAttributes &
  Partial<Pick<StarfoldAppElement, "recipe" | "selection">> &
  Listeners;

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "starfold-app": StarfoldAppProps;
    }
  }
}
