// One listener for all, as figures come and go while a run's page is open.
document.addEventListener("click", (event) => {
  if (!event.target.matches("button.save")) return;
  const figure = event.target.closest("figure");
  const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  link.download = figure.getAttribute("aria-label").replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase() + ".svg";
  link.click();
});
