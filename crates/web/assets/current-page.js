import { createStore } from "./store.js";

/** The page on show. */
export const currentPage = createStore({ address: "", title: "" });
