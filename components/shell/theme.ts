export type Theme = "light" | "dark";

const KEY = "bronze-lab-theme";
const PREFERS_DARK = "(prefers-color-scheme: dark)";

/** Runs before the first paint, so that a chosen theme never flashes the other. */
export const THEME_SCRIPT = `try{document.documentElement.dataset.theme=localStorage.getItem("${KEY}")??""}catch{}`;

export function currentTheme(): Theme {
  const chosen = document.documentElement.dataset.theme;
  if (chosen === "light" || chosen === "dark") return chosen;
  return matchMedia(PREFERS_DARK).matches ? "dark" : "light";
}

export function chooseTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    // Where storage is refused, the choice lasts as long as the page.
  }
}

export function onThemeChange(listener: () => void): () => void {
  const media = matchMedia(PREFERS_DARK);
  const observer = new MutationObserver(listener);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  media.addEventListener("change", listener);
  return () => {
    observer.disconnect();
    media.removeEventListener("change", listener);
  };
}

/** A colour token as `#rrggbb`, for libraries that paint without CSS. */
export function tokenColour(token: string): string {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(${token})`;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  const hex = channels.slice(0, 3).map((channel) => Number(channel).toString(16).padStart(2, "0"));
  return `#${hex.join("")}`;
}
