async function causes() {
  say("news:", texts("#news"), texts("#status"), all(".row").length);
  await visit("#news a");
  click("#more");
  say("all:", texts("#status"), all(".row").length, all(".row a").indexOf(document.activeElement));
  type("[name=verdict]", "gap");
  type("[name=q]", "failure 4");
  type("[name=q]", "I32  4200;");
  type("[name=verdict]", "");
  type("[name=q]", "I32  34200");
  say("found:", location.hash, texts("#status"));
  await visit(".row a");
  say("cause:", location.hash, document.activeElement.id, texts(".row .title"));
  await visit(".row:last-child a");
  say("finding:", texts("#heading"), texts("pre"));
  await back();
  await back();
  say("back:", texts("#status"), document.activeElement.hash);
}

async function findings() {
  say("reloaded:", texts("#status"), all("[name=q]")[0].value, all("[name=show]")[0].value);
  await visit("nav [href='#findings']");
  say("totals:", texts("#totals :is(th, td)"));
  await visit("#totals tbody tr:first-child td:nth-child(3) a");
  say("gaps on even:", texts("#status"));
  click("[name=cured]");
  say("with a fallback:", texts("#status"));
  await back();
  say("without:", texts("#status"), all("[name=cured]")[0].checked);
  dispatchEvent(new KeyboardEvent("keydown", { key: "/" }));
  say("slash:", document.activeElement.name);

  await navigate(() => (location.hash = "findings?q=onerror"));
  await visit(".row a");
  say("title:", texts("#heading"));
  say("badges:", texts(".badge"));
  say("blocks:", texts("pre"));
  say("injected:", all("img, a[href^=javascript]").length, "scripts:", all("script").length);
}

async function others() {
  await visit("nav [href='#progress']");
  say("plots:", texts("h3"), texts("figcaption"));
  say("axis:", texts("figure:first-child text[text-anchor=middle]"));
  await visit("nav [href='#matrix']");
  say("matrix:", texts("#status"), all(".row").length);
  type("[name=q]", "op0042");
  say("row:", texts("#heat :is(th, td)"), all("#heat .gap")[0].style.getPropertyValue("--cured-share"));
  click("[name=lowered]");
  say("lowered:", texts("#status"), texts("#heat td"));
  type("[name=q]", "onerror");
  await visit("#heat .gap");
  say("cell:", texts("#heading"), texts("#view p"));
  await visit("#view a");
  say("linked:", texts("#heading"));
  await navigate(() => (location.hash = "constructor"));
  say("unknown:", texts("#heading"));
}

location.hash ? findings().then(others) : causes();
