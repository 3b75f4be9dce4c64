import { describe, expect, it } from 'vitest';
import { parseXml, type Problem, XmlError } from './index.ts';

function problemOf(text: string): Problem | undefined {
  try {
    parseXml(text);
    return undefined;
  } catch (error) {
    if (error instanceof XmlError) return error.problem;
    throw error;
  }
}

const nested = (levels: number): string => '<a>'.repeat(levels) + '</a>'.repeat(levels);

describe('parseXml', () => {
  it('finds elements and attributes by namespace, whatever the prefix', () => {
    const root = parseXml('<x:a xmlns:x="urn:1" xmlns="urn:2"><b id="2"/><x:b id="1" x:id="other"/></x:a>');

    expect(root.attributes).toEqual([]);
    expect(root.child('b')?.attribute('id')).toBe('1');
    expect(root.child('b')?.attribute('id', 'urn:1')).toBe('other');
    expect(root.childrenNamed('b', 'urn:2').map((each) => each.attribute('id'))).toEqual(['2']);
  });

  it('resolves names by the nearest declaration', () => {
    const inner = parseXml('<a xmlns="urn:0" xmlns:p="urn:1" xmlns:q="urn:2"><b xmlns:p="urn:3"/></a>').child('b');

    expect(inner?.resolveName(' p:x ')).toEqual({ name: 'x', namespace: 'urn:3' });
    expect(inner?.resolveName('q:x')).toEqual({ name: 'x', namespace: 'urn:2' });
    expect(inner?.resolveName('x')).toEqual({ name: 'x', namespace: 'urn:0' });
    expect(inner?.resolveName('constructor:x')).toEqual({ name: 'x', namespace: undefined });
  });

  it.each(['\n', '\r\n', '\r'])('gives the line on which each tag begins, with breaks of %j', (end) => {
    const root = parseXml(['', '<?xml version="1.0"?>', '<a>', '<b', 'x="1"', '/><c/>', '<d>', '</d></a>'].join(end));

    expect([root, ...root.descendants()].map(({ name, line }) => name + line)).toEqual(['a3', 'b4', 'c6', 'd7']);
  });

  it('joins text, references and CDATA, and leaves out comments', () => {
    expect(parseXml('<a>1 &lt; <!-- no -->&#50;<![CDATA[ & <3]]><b>no</b></a>').text).toBe('1 < 2 & <3');
  });

  it('walks in document order, and stays out of what it is told to', () => {
    const root = parseXml('<a><b><c/></b><d><e/></d><f/></a>');

    expect([...root.descendants(({ name }) => name !== 'd')].map(({ name }) => name)).toEqual(['b', 'c', 'd', 'f']);
  });

  it('treats __proto__ as an ordinary name', () => {
    expect(parseXml('<a __proto__="1"/>').attribute('__proto__')).toBe('1');
  });

  it.each([
    ['a stale declaration and a mark', '\uFEFF<?xml version="1.0" encoding="UTF-16"?><a/>'],
    ['a DOCTYPE that declares nothing', '<!DOCTYPE a SYSTEM "a.dtd"><a/>'],
    ['100 levels', nested(100)],
  ])('accepts %s', (_, text) => {
    expect(parseXml(text).name).toBe('a');
  });

  it.each([
    ['an entity', '\n<!DOCTYPE a [\n<!ENTITY x "y">\n]><a>&x;</a>', 'XML_DOCTYPE', 2],
    ['an external entity', '<!DOCTYPE a [<!ENTITY x SYSTEM "x.txt">]><a>&x;</a>', 'XML_DOCTYPE', 1],
    ['a default attribute', '<!DOCTYPE a [<!ATTLIST a b CDATA "c">]><a/>', 'XML_DOCTYPE', 1],
    ['101 levels', nested(101), 'XML_TOO_DEEP', 1],
    ['a million levels', nested(1_000_000), 'XML_TOO_DEEP', 1],
    ['a NUL', '<a>\n\0</a>', 'XML_NUL', 2],
    ['a reference to NUL', '<a>&#0;</a>', 'XML_MALFORMED', 1],
    ['an undeclared entity', '<a>&constructor;</a>', 'XML_MALFORMED', 1],
    ['an undeclared prefix', '<a>\n<p:b/></a>', 'XML_MALFORMED', 2],
    ['a wrong end tag', '<a>\n<b>\n</a>', 'XML_MALFORMED', 3],
    ['a file that is cut short', '<a><b/>', 'XML_MALFORMED', 1],
    ['a repeated attribute', '<a b="1" b="2"/>', 'XML_MALFORMED', 1],
    ['two roots', '<a/><a/>', 'XML_MALFORMED', 1],
    ['JSON', '{"a": 1}', 'XML_MALFORMED', 1],
    ['an empty file', ' \n', 'XML_MALFORMED', undefined],
  ])('refuses %s', (_, text, code, line) => {
    const problem = problemOf(text);

    expect([problem?.severity, problem?.code, problem?.line]).toEqual(['error', code, line]);
  });

  it('refuses more than 300,000 elements', () => {
    expect(problemOf(`<a>${'<b/>'.repeat(300_000)}</a>`)?.code).toBe('XML_TOO_LARGE');
  });

  it.each([
    ['300000 elements', { elements: 299_999, attributes: 0 }],
    ['1000000 attributes', { elements: 0, attributes: 999_999 }],
  ])('counts up to %s across the files that are read together', (limit, count) => {
    expect(parseXml('<a b="1"/>', count).name).toBe('a');
    expect(() => parseXml('<a b="1"/>', count)).toThrow(limit);
  });

  it('reads a file of 20 MiB', () => {
    const row = '<b xmlns:p="urn:p" id="an-id-of-some-length" name="and a name">text</b>\n';
    const rows = Math.ceil((20 * 2 ** 20) / row.length);

    expect(parseXml(`<a>${row.repeat(rows)}</a>`).children.at(-1)?.line).toBe(rows);
  });
});
