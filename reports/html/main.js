// Draws the page. An address that ends in #ID opens that finding.
function followAddress() {
  const finding = findingsById.get(location.hash.slice(1));
  if (finding) showDialog(finding.title, findingBody(finding));
}

document.title = `isel-triage: ${data.database}`;
byId("database").textContent = data.database;
byId("footer").textContent = `Written by isel-triage ${data.version}. Times are in this browser's time zone.`;
setUpFindings();
drawPlots();
setUpMatrix();
drawCampaigns();
addEventListener("hashchange", followAddress);
// Without this, the same link would not open a second time.
byId("dialog").addEventListener("close", () => history.replaceState(null, "", location.href.split("#")[0]));
followAddress();
