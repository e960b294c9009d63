// `server.py` puts this in each page. It moves the token from the address to localStorage, and sets
// `data-kernel-url` on the root element if the stored token is for this run of the server.
{
  const { serverId, apiUrl } = document.currentScript.dataset;
  const { dataset } = document.documentElement;
  const url = new URL(location);
  const token = url.searchParams.get("token");
  dataset.served = "";
  try {
    if (token) localStorage.setItem("linreg-server", JSON.stringify({ serverId, token }));
    if (JSON.parse(localStorage.getItem("linreg-server"))?.serverId === serverId) dataset.kernelUrl = apiUrl;
    url.searchParams.delete("token");
    if (token) history.replaceState(null, "", url);
  } catch {
    if (token) dataset.kernelUrl = apiUrl; // Storage is blocked, so the token stays in the address.
  }
}
