// What the scripts of this folder share. script.go joins them inside one function.

declare namespace Texts {
  /** Left, top, right and bottom, in CSS px of the document's viewport. */
  type Edges = [number, number, number, number];

  /** Whose glyphs a text is: an element's own, or those of one of its pseudo-elements. */
  type Part = '' | '::before' | '::after' | '::marker' | '::placeholder';

  /** What boxes around an element let show. */
  interface Clip {
    /** Nothing outside it is drawn now. */
    window: Edges;
    /** Nothing outside it can be scrolled to, and no ellipsis or fade says so. */
    bounds: Edges;
    /** What sets each side of bounds. null is the viewport. */
    cutters: (Element | null)[];
    /** Nothing outside it can be scrolled to. */
    reach: Edges;
  }

  /** What an element takes from those that draw around it. */
  interface Place {
    /** For its children in the flow, and for those positioned absolute and fixed. */
    clips: { flow: Clip, absolute: Clip, fixed: Clip };
    /** Turning and scaling only; null where there is none. */
    matrix: DOMMatrix | null;
    perspective: boolean;
    opacity: number;
    /** A filter, a blend or a background clipped to the text changes the colour that CSS states. */
    recolored: boolean;
    /** The background that shows through its glyphs. */
    stencil: Element | null;
    disabled: boolean;
    inert: boolean;
    unspoken: boolean;
    animated: boolean;
    looping: boolean;
    fixed: boolean;
    /** It is fixed or sticky, or within such a box. */
    pinned: boolean;
    /** The backgrounds around it as CSS states them, out to the first that is opaque. */
    backdrop: string;
  }

  /** A text as the scripts keep it. */
  interface Found {
    element: Element;
    part: Part;
    /** Empty where the DOM does not say where the characters are. */
    nodes: Text[];
    style: CSSStyleDeclaration;
    place: Place;
    key: string;
    words: string;
    lines: Edges[];
    /** Drawn px for each CSS px of the glyphs' height. */
    scale: number;
    upright: boolean;
    /** Those that may lie over it. */
    boxes?: PaintedBox[];
  }

  /** What an element or a pseudo-element paints, or does to what others paint. */
  interface Coat {
    element: Element;
    /** The element's. */
    edges: Edges;
    looks: string;
    pinned: boolean;
    opaque: boolean;
    /** It is a picture, of which another part shows if its box moves. */
    framed: boolean;
  }

  /** A box that paints something of its own. */
  interface PaintedBox {
    element: Element;
    part: Part;
    edges: Edges;
    place: Place;
  }
}
