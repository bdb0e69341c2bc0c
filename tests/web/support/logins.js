export const savedLogin = (page) => page.evaluate(() => JSON.parse(localStorage.getItem("turnstone.login")));
export const isAlive = (server, token) => server.call("Profile/GetProfile", {}, token).then(Boolean, () => false);
