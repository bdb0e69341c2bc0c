// How each browser starts. Neither calls its maker.

export const CHROMIUM = {
  executablePath: process.env.CHROMIUM,
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
  ],
};

/** A stock Firefox, through WebDriver BiDi. Playwright itself turns off Safe Browsing and the updates of add-ons. */
export const FIREFOX = {
  channel: "moz-firefox",
  executablePath: process.env.FIREFOX,
  // Without this, a release build ignores `services.settings.server`.
  env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
  firefoxUserPrefs: {
    "app.normandy.enabled": false,
    "app.update.auto": false,
    "browser.region.network.url": "",
    "browser.region.update.enabled": false,
    "browser.topsites.contile.enabled": false,
    "dom.push.connection.enabled": false,
    "extensions.blocklist.enabled": false,
    "extensions.systemAddon.update.enabled": false,
    // Without a sound device, Web Audio would never start.
    "media.cubeb.force_mock_context": true,
    "network.captive-portal-service.enabled": false,
    // The tests' servers have no names, so whatever these settings miss cannot find its host.
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.server": "",
    "toolkit.telemetry.unified": false,
  },
};
