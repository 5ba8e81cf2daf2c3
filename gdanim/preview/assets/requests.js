/** The answer as "json", "text" or "blob". It is null if the preview has stopped, or has something newer by now. */
export async function fetchFrom(path, kind, options) {
  try {
    const answer = await fetch(path, options);
    return answer.ok ? await answer[kind]() : null;
  } catch {
    return null;
  }
}

export function post(path, message) {
  const headers = { "Content-Type": "application/json" };
  return fetchFrom(path, "json", { method: "POST", headers, keepalive: true, body: JSON.stringify(message) });
}
