// Firefox and WebKitGTK, which Playwright cannot drive as the system installs them. Each is only
// sent to an address; the page reports back to its server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createTempDirectory, createTempFile } from "./files.js";
import { waitUntil } from "./node.js";
import { findProgram, listen } from "./scripts.js";

const firefox = findProgram(["firefox-esr", "firefox"]);
const webKit = findProgram(["xvfb-run"]) && findProgram(["WebKitWebDriver"]);

/** By name: whether it is installed, and `visit(url)`, which returns a function that ends it. */
export const otherBrowsers = {
  Firefox: { installed: Boolean(firefox), visit: visitInFirefox },
  WebKitGTK: { installed: Boolean(webKit), visit: visitInWebKit },
};

async function visitInFirefox(url) {
  // A new profile contacts Mozilla. This sends all but loopback traffic to a proxy that refuses it.
  const sink = await listen((_, response) => response.writeHead(403).end());
  const port = Number(new URL(sink.url).port);
  const preferences = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": port,
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.disabled": true,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
  };
  const lines = Object.entries(preferences).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`,
  );
  const profile = createTempDirectory();
  createTempFile("user.js", lines.join("\n"), profile);
  const end = launch(firefox, ["--headless", "--no-remote", "--profile", profile, url]);
  return () => end().finally(sink.close);
}

async function visitInWebKit(url) {
  const portProbe = await listen(() => {});
  portProbe.close();
  const end = launch("xvfb-run", [
    "--auto-servernum",
    webKit,
    `--port=${new URL(portProbe.url).port}`,
  ]);
  const post = async (path, body) =>
    (await fetch(portProbe.url + path, { method: "POST", body: JSON.stringify(body) })).json();
  await waitUntil(() => fetch(`${portProbe.url}status`).catch(() => false));
  const { value } = await post("session", { capabilities: {} });
  await post(`session/${value.sessionId}/url`, { url });
  return end;
}

function launch(program, args) {
  const env = { ...process.env, HOME: createTempDirectory() };
  const child = spawn(program, args, { env, detached: true, stdio: "ignore" });
  const exited = once(child, "exit");
  return () => {
    process.kill(-child.pid);
    return exited;
  };
}
