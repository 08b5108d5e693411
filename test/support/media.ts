const base64 = (text) => Buffer.from(text, 'base64')

/** Real images of 3 × 2 pixels, but for `widePng`, which has 4,097 × 1. */
export const images = {
  png: base64(
    'iVBORw0KGgoAAAANSUhEUgAAAAMAAAACCAIAAAASFvFNAAAAFUlEQVR4nGM8ISfHwMDAwMDAxAADABMuAQhqwGVhAAAAAElFTkSuQmCC',
  ),
  widePng: base64('iVBORw0KGgoAAAANSUhEUgAAEAEAAAABAQAAAACZmD3vAAAADklEQVR4nGNgGAUjGwAAAgIAAWWVueUAAAAASUVORK5CYII='),
  jpeg: base64(
    '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAgGBgcGBQgHBwcJCQgKDBQNDAsLDBkSEw8UHRofHh0aHBwgJC4nICIsIxwcKDcpLDAxNDQ0Hyc5PTgyPC4zNDL/wAALCAACAAMBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAACP/EABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAD8AP7//2Q==',
  ),
  progressiveJpeg: base64(
    '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAgGBgcGBQgHBwcJCQgKDBQNDAsLDBkSEw8UHRofHh0aHBwgJC4nICIsIxwcKDcpLDAxNDQ0Hyc5PTgyPC4zNDL/wgALCAACAAMBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAB//aAAgBAQAAAAE//8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQABBQJ//8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQAGPwJ//8QAFBABAAAAAAAAAAAAAAAAAAAAAP/aAAgBAQABPyF//9oACAEBAAAAEH//xAAUEAEAAAAAAAAAAAAAAAAAAAAA/9oACAEBAAE/EH//2Q==',
  ),
  webp: base64('UklGRjoAAABXRUJQVlA4IC4AAACwAQCdASoDAAIAAUAmJaACdLoABDAAAP7x3I/4DdfFtMv/vYL/3YL/3YL/WwAA'),
  losslessWebp: base64('UklGRh4AAABXRUJQVlA4TBEAAAAvAkAAAAdQjyLXo/+BiOh/AAA='),
  alphaWebp: base64(
    'UklGRlwAAABXRUJQVlA4WAoAAAAQAAAAAgAAAQAAQUxQSAcAAAAAY2NjY2NjAFZQOCAuAAAAsAEAnQEqAwACAAFAJiWgAnS6AAQwAAD+8dyP+A3XxbTL/72C/92C/92C/1sAAA==',
  ),
}

/** A manual's file, with one section of these blocks. */
export function manualOf(blocks, change = {}) {
  const chapters = [{ title: 'Rules', sections: [{ title: 'A turn', blocks }] }]
  return Buffer.from(JSON.stringify({ formatVersion: 1, chapters, ...change }, null, 2))
}

export const everyBlock = (picture) => [
  { type: 'text', text: 'Roll <b>one</b> die.' },
  { type: 'list', items: ['Roll', 'Place'] },
  { type: 'table', header: ['Dice', ''], rows: [['4, 4', '16']] },
  { type: 'image', file: picture, alt: 'A board' },
  { type: 'callout', text: 'Mind the clock.', colour: '#FFAA00' },
]
