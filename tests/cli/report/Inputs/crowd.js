say("news:", texts("#news-summary"));
say("totals:", texts("#totals :is(th, td)"));
say("plots:", texts("#plots .legend span"));
say("axis:", texts("#plots figure:first-child text[text-anchor=middle]"));
say("drawn at first:", all("#finding-list .finding").length, all("#heat tbody tr").length);
click("#more-findings");
say("then:", all("#finding-list .finding").length);

click("#totals tbody tr:first-child td:nth-child(3) button");
say("gaps on even:", texts("#finding-count"));
click("#only-cured");
say("with a fallback:", texts("#finding-count"));
type("#search", "I32  4200");
click("#finding-list summary");
say("found:", texts("#finding-count"), texts("#finding-list .title"), texts("#finding-list pre"));
click("#news-all");
say("new:", texts("#finding-count"));

click("#only-news");
type("#search", "onerror");
click("#finding-list summary");
say("title:", texts("#finding-list .title"));
say("badges:", texts("#finding-list .badge"));
say("blocks:", texts("#finding-list pre"));

say("matrix:", texts("#matrix-count"));
type("#operation", "op0042");
say("row:", texts("#heat :is(th, td)"), all("#heat .gap")[0].style.getPropertyValue("--cured-share"));
click("#after-lower");
say("lowered:", texts("#matrix-count"), texts("#heat td"));
type("#operation", "onerror");
click("#heat .gap");
say("cell:", texts("dialog[open] h2"), texts("dialog[open] p"));
say("injected:", all("img, a[href^=javascript]").length, "scripts:", all("script").length);

addEventListener("hashchange", () => say("linked:", texts("dialog[open] h2")));
click("dialog a");
