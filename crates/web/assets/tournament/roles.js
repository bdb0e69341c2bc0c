import { isMe, login } from "../api/login.js";

/** @param {Api.Tournament} tournament */
export const mayOrganise = ({ organiser }) => isMe(organiser) || login.get().admin;
