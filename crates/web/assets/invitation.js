// The tab keeps an invitation's code, so that it counts by whichever way the visitor comes to register.

const KEY = "turnstone.invitation";

export function keptInvitation() {
  try {
    return sessionStorage.getItem(KEY) || undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} code */
export function keepInvitation(code) {
  try {
    sessionStorage.setItem(KEY, code);
  } catch {
    // Storage is off, so only the link's own page has the code.
  }
}

export const forgetInvitation = () => keepInvitation("");
