// The report and the points card on A4. engine/export/pdf.py supplies the inputs.
#let doc = json(bytes(sys.inputs.document))
#let ink = doc.inks.pairs().map(((name, code)) => (name, rgb(code))).to-dict()

#set document(title: doc.title)
#set text(font: json(bytes(sys.inputs.fonts)), lang: sys.inputs.lang, size: 9.5pt, fill: ink.text, ligatures: false)
#set par(leading: 0.6em, spacing: 1em)
#set page(paper: "a4", margin: (x: 18mm, top: 17mm, bottom: 20mm), footer: context {
  set text(size: 7.5pt, fill: ink.muted)
  doc.footer
  h(1fr)
  if not doc.one_page { counter(page).display("1 / 1", both: true) }
})
#show heading: it => block(
  width: 100%, above: 20pt, below: 10pt, sticky: true, inset: (bottom: 5pt),
  stroke: (bottom: 1pt + ink.accent), text(size: 12.5pt, fill: ink.accent, it.body),
)

#let note(words) = block(above: 0.7em, text(size: 8pt, fill: ink.muted, words))
#let captioned(label, words) = if label == "" { strong(words) } else [#strong(label + ".") #words]

#let paragraph(it) = {
  let shaded = block.with(width: 100%, inset: 6pt, radius: 2pt, above: 0.7em, below: 0.7em)
  if it.look == "note" { note(it.text) }
  else if it.look == "warning" { shaded(fill: ink.warning_fill, text(fill: ink.warning, it.text)) }
  else if it.look == "code" { shaded(fill: ink.shade, raw(it.text)) }
  else { block(sticky: it.text.ends-with(":"), it.text) }
}

#let table-of(it) = block(above: 1.3em, below: 1.3em, breakable: it.rows.len() > 14, {
  set text(size: 8.3pt)
  // A long name without spaces must break too.
  show regex("[A-Za-z0-9_]{25,}"): word => word.text.clusters().join(sym.zws)
  if it.caption != "" { block(sticky: true, below: 0.7em, captioned(it.label, it.caption)) }
  let cells = ()
  for (y, row) in it.rows.enumerate() {
    if not row.continues {
      // A cell of no width beside the rows that belong together keeps them on one page.
      let more = it.rows.slice(y + 1).position(next => not next.continues)
      let span = if more == none { it.rows.len() - y } else { more + 1 }
      cells.push(table.hline(stroke: 0.4pt + ink.rule))
      cells.push(table.cell(rowspan: span, breakable: false, inset: 0pt)[])
    }
    for (x, words) in row.cells.enumerate() {
      cells.push(table.cell(
        breakable: false,
        fill: if (y, x) in it.marked { ink.warning_fill },
        inset: (
          left: if x == 0 and row.continues { 12pt } else { 4pt }, right: 4pt,
          top: if row.continues { 1pt } else { 3.5pt }, bottom: 3.5pt,
        ),
        text(
          weight: if row.bold { "bold" } else { "regular" },
          fill: if x == 0 and it.header == () { ink.muted } else { ink.text },
          if (y, x) in it.boxes { rect(width: 100%, height: 13pt, stroke: 0.7pt) } else { words.trim() },
        ),
      ))
    }
  }
  let titles = it.header.map(title => table.cell(
    fill: ink.shade, inset: 4pt, align(bottom, strong(title)),
  ))
  table(
    columns: (0pt, ..it.widths.map(share => share * 1fr)),
    stroke: none,
    align: (x, _) => if x - 1 in it.numeric { right } else { left },
    ..if titles != () { (table.header(table.cell(inset: 0pt)[], ..titles),) },
    ..cells,
    table.hline(stroke: 0.4pt + ink.rule),
  )
  if it.note != "" { note(it.note) }
})

#let plates(it) = for row in it.plates.chunks(if it.wide { 1 } else { 2 }) {
  block(above: 1.5em, below: 1.5em, breakable: false, grid(
    columns: if it.wide { 1fr } else { (1fr, 1fr) },
    column-gutter: 4mm,
    ..row.map(plate => {
      image(bytes(plate.svg), format: "svg", width: 100%, alt: plate.caption)
      block(above: 0.6em, text(size: 8.3pt, captioned(plate.label, plate.caption)))
    }),
  ))
}

#let body = {
  block(below: 0.9em, text(size: 18pt, weight: "bold", doc.title))
  text(fill: ink.muted, doc.subtitle)
  for section in doc.sections {
    if section.own_page { pagebreak(weak: true) }
    if section.title != "" { heading(section.title) }
    for it in section.blocks {
      if it.kind == "paragraph" { paragraph(it) }
      else if it.kind == "bullets" { list(spacing: 0.8em, ..it.items) }
      else if it.kind == "grid" { table-of(it) }
      else { plates(it) }
    }
  }
}

// What must fit one page is set wider until it has the page's shape, and is then reduced.
#if doc.one_page {
  layout(room => {
    let factor = 1.0
    let set-at(factor) = block(width: room.width * factor, body)
    while measure(set-at(factor)).height > room.height * factor { factor *= 1.06 }
    scale(100% / factor, origin: top + left, reflow: true, box(width: room.width * factor, body))
  })
} else { body }
