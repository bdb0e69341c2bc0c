// As much of a browser's XMLHttpRequest as grpc-web uses. Those on npm alter `accept`, or hold a reply back until its end.

const [LOADING, DONE] = [3, 4];

export class XMLHttpRequest {
  readyState = 0;
  status = 0;
  responseText = "";
  onreadystatechange?: () => void;
  #url = "";
  #sent = new Headers();
  #received = new Headers();

  open(_method: "POST", url: string) {
    this.#url = url;
  }

  setRequestHeader(name: string, value: string) {
    this.#sent.append(name, value);
  }

  async send(body: string) {
    const response = await fetch(this.#url, { method: "POST", headers: this.#sent, body });
    this.status = response.status;
    this.#received = response.headers;
    for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      this.responseText += text;
      this.#enter(LOADING);
    }
    this.#enter(DONE);
  }

  getResponseHeader(name: string) {
    return this.#received.get(name);
  }

  getAllResponseHeaders() {
    return [...this.#received].map(([name, value]) => `${name}: ${value}\r\n`).join("");
  }

  #enter(state: number) {
    this.readyState = state;
    this.onreadystatechange?.();
  }
}
