// The site's name, logo and accent colour.
import { settings, site, siteName } from "./site.js";
import { setAccent } from "./ui/accent.js";
import { byId, h, patch } from "./ui/dom.js";

export const logoPath = () => settings().logoPath ?? "/assets/favicon.svg";

export function showBranding() {
  site.follow(() => {
    patch(byId("brand"), h("img", { src: logoPath(), alt: "" }), h("span", { dir: "auto" }, siteName()));
    if (byId("icon").getAttribute("href") !== logoPath()) byId("icon").setAttribute("href", logoPath());
    setAccent(document.documentElement, settings().accentColor);
  });
}
