for (const button of document.querySelectorAll("button.save")) {
  button.addEventListener("click", () => {
    const figure = button.closest("figure");
    const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    link.download = figure.getAttribute("aria-label").replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase() + ".svg";
    link.click();
  });
}
