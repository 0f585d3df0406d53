package io.bergwatch.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import io.bergwatch.Product;
import io.bergwatch.Program;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.support.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages in real Chromium. Screenshots of each go to {@code target/screenshots}. */
class PagesInterop {
  private static final String TOKEN = "a-token-for-this-test";
  private static final String MARKUP = "<img src=x><b>bold</b>";
  private static Playwright playwright;
  private static Browser browser;

  @TempDir Path folder;
  private final List<String> complaints = new CopyOnWriteArrayList<>();
  private Page page;

  @BeforeAll
  static void launch() {
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(Path.of(Program.provided("INTEROP_CHROMIUM")))
                    .setArgs(
                        List.of(
                            "--disable-gpu",
                            "--disable-quic",
                            "--no-first-run",
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-sync")));
    PlaywrightAssertions.setDefaultAssertionTimeout((double) Product.PATIENCE.toMillis());
  }

  @AfterAll
  static void quit() {
    playwright.close();
  }

  @BeforeEach
  void openPage() {
    page = browser.newPage();
    page.setDefaultTimeout((double) Product.PATIENCE.toMillis());
    page.onPageError(complaints::add);
    page.onConsoleMessage(
        message -> {
          if (message.text().contains("Content Security Policy")) {
            complaints.add(message.text());
          }
        });
    page.onRequest(
        request -> {
          if (!request.url().startsWith("http://127.0.0.1:")) {
            complaints.add("loaded " + request.url());
          }
        });
  }

  @AfterEach
  void nothingWentWrongOrCameFromOutside() {
    page.close();
    Assertions.assertThat(complaints).isEmpty();
  }

  @Test
  void aDemoIncidentsLinkLeadsToItsTableWhereTheSchemaIsAccepted() {
    try (Product demo = Product.in(folder).demo()) {
      Pattern link = Pattern.compile("http://\\S+/tables/demo\\.crm\\.customers(#incident-\\w+)");
      demo.eventually(
          () ->
              Assertions.assertThat(demo.output())
                  .containsPattern(link)
                  .contains("uniform_lag opened", "stale opened: demo.web.clicks"));
      MatchResult printed = link.matcher(demo.output()).results().findFirst().orElseThrow();
      Map.of(
              "lake", "/",
              "stale", "/tables/demo.web.clicks",
              "drift", "/tables/demo.crm.customers",
              "uniform", "/tables/demo.finance.payments",
              "incidents", "/incidents",
              "monitor", "/monitor",
              "not-found", "/tables/demo.none")
          .forEach((name, path) -> photograph(name, demo.address() + path));

      page.navigate(printed.group());
      Locator incident = page.locator(printed.group(1));
      assertThat(incident).containsClass("targeted");
      assertThat(page.locator("#verdict")).containsText("Schema drift");
      button(incident, "Accept schema").click();
      page.getByLabel("Note").fill("readers are updated");
      page.keyboard().press("Enter");

      assertThat(incident).containsText("resolved: accepted");
      assertThat(incident).containsText("readers are updated");
      assertThat(page.locator("#verdict")).not().containsText("Schema drift");

      page.navigate(demo.address());
      page.keyboard().press("/");
      page.keyboard().type("clicks");
      assertThat(page).hasURL(demo.address() + "/?q=clicks");
      assertThat(page.locator("#tables tbody th")).hasText(new String[] {"demo.web.clicks"});
      assertThat(page.getByRole(AriaRole.SEARCHBOX)).isFocused();
      page.locator("#states").getByText("Fresh").click();
      assertThat(page).hasURL(demo.address() + "/?q=clicks&state=fresh");
      assertThat(page.locator("#tables")).containsText("No table matches");
    }
  }

  @Test
  void behindATokenMarkupIsTextAndALostServiceLeavesNothingGreen() throws IOException {
    LocalTable orders = LocalTable.create(folder.resolve("lake/orders")).append(10);
    try (Product product = Product.in(folder).serve("--config", configure(true))) {
      page.navigate(product.address() + "/tables/lake.orders");
      photograph("sign-in", page.url());
      signIn("wrong");
      assertThat(page.locator("main .error")).containsText("That is not the token");
      signIn(TOKEN);
      assertThat(page.locator("#verdict")).containsText("Fresh");

      orders.updateSchema(schema -> schema.renameColumn("customer", MARKUP));
      assertThat(page.locator("#verdict")).containsText(MARKUP);
      assertThat(page.locator("#schema tbody")).containsText(MARKUP);
      assertThat(page.locator("main img, main code b")).hasCount(0);

      configure(false);
      product.eventually(() -> product.json("/api/v1/tables"));
      button(page.locator("header.top"), "Sign out").click();
      assertThat(page.locator("#account")).isEmpty();
      Locator dialog = page.locator("#action");
      button(page.locator("#open"), "Accept schema").click();
      assertThat(dialog).containsText(MARKUP);
      orders.updateSchema(schema -> schema.deleteColumn("amount"));
      assertThat(page.locator("#verdict")).containsText("2 breaking changes");
      button(dialog, "Accept schema").click();
      assertThat(dialog).containsText("This needs the API token");
      dialog.getByLabel("API token").fill(TOKEN);
      button(dialog, "Accept schema").click();
      assertThat(dialog).containsText("has changed since you saw it");
      button(dialog, "Cancel").click();
      button(page.locator("#open"), "Accept schema").click();
      button(dialog, "Accept schema").click();
      assertThat(page.locator("#verdict")).containsText("Fresh");

      Locator fresh = page.locator("#verdict strong");
      String grey = colourOf(page.locator("body > footer"));
      assertThat(fresh).not().hasCSS("color", grey);
      Files.move(folder.resolve("lake"), folder.resolve("unmounted"));
      assertThat(page.locator("#notices")).containsText("bergwatch cannot monitor every table");
      assertThat(page.locator("#verdict")).containsText("Unreadable");
      photograph("blind", page.url());
      Files.move(folder.resolve("unmounted"), folder.resolve("lake"));
      assertThat(page.locator("#notices")).isHidden();
      assertThat(fresh).hasText("Fresh.");
      product.kill();
      assertThat(page.locator("#lost")).isVisible();
      assertThat(fresh).hasCSS("color", grey);
    }
  }

  private String configure(boolean protectReads) throws IOException {
    String yaml =
        """
        poll-interval: 1s
        api: {token: %s, protect-reads: %s}
        catalogs: {lake: {type: directory, warehouse: "%s"}}
        rules: [{match: "**", freshness: {max-age: 1h}}]
        """
            .formatted(TOKEN, protectReads, folder.resolve("lake"));
    return Files.writeString(folder.resolve("bergwatch.yaml"), yaml).toString();
  }

  private void signIn(String token) {
    page.locator("main").getByLabel("API token").fill(token);
    page.keyboard().press("Enter");
  }

  /** On a phone and on a desk, in both themes. No page may scroll sideways. */
  private void photograph(String name, String url) {
    page.navigate(url);
    for (int width : List.of(360, 1360)) {
      page.setViewportSize(width, 800);
      Assertions.assertThat(page.evaluate("document.documentElement.scrollWidth"))
          .as(name)
          .isEqualTo(width);
      for (ColorScheme theme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(theme));
        Path file =
            Path.of("target/screenshots", name + "-" + width + "-" + Text.code(theme) + ".png");
        page.screenshot(
            new Page.ScreenshotOptions()
                .setFullPage(true)
                .setPath(file)
                .setCaret(com.microsoft.playwright.options.ScreenshotCaret.INITIAL));
      }
    }
  }

  private static String colourOf(Locator element) {
    return (String) element.evaluate("element => getComputedStyle(element).color");
  }

  private static Locator button(Locator within, String name) {
    return within.getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(name));
  }
}
