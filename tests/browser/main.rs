//! The pages and the browser player, in headless browsers. `.ci/run` installs what these need, and runs them.

#[allow(dead_code)]
mod driven;
mod live_report;
mod original_game;
mod replay;
mod reports;
#[allow(dead_code)]
#[path = "../cli/sandbox.rs"]
mod sandbox;
#[allow(dead_code)]
#[path = "../cli/server.rs"]
mod server;
#[allow(dead_code)]
#[path = "../../src/browser/webdriver.rs"]
mod session;
mod site;
mod static_site;
mod webdriver;
mod workbench;
