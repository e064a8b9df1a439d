say("findings:", texts("#finding-count"));
click("#finding-list summary");
say("blocks:", texts("#finding-list pre"));
say("matrix:", texts("#matrix-count"));
say("campaigns:", texts("#campaign-table td:nth-child(2)"));
say("plots:", texts("figcaption"));
say("from outside:", all("[src], link").length);
