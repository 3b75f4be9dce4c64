import type { Json, JsonObject } from '@millrace/feel';
import { describe, expect, it } from 'vitest';
import { choices, field, formOf, hiddenIf, list, REQUIRED } from '../forms.fixture.ts';
import { checkSubmission, entriesIn, shownValues, startingData, withDraft } from '../index.ts';

const now = Date.parse('2030-06-15T09:00:00Z');

function submit(components: JsonObject[], sent: JsonObject, stored: JsonObject = {}) {
  const schema = formOf(...components);
  return checkSubmission(schema, shownValues(schema, stored), sent, { now, stored });
}

function accepted(...given: Parameters<typeof submit>) {
  const { variables, problems } = submit(...given);
  expect(problems).toEqual([]);
  return variables;
}

const refused = (...given: Parameters<typeof submit>) => submit(...given).problems.map(({ path }) => path);

describe('a value', () => {
  const cases: [type: string, settings: JsonObject, good: Json[], bad: Json[]][] = [
    ['textfield', {}, ['', 'a'], [1, true, {}, ['a'], 'a\nb']],
    [
      'textarea',
      { validate: { required: true, minLength: 2, maxLength: 3 } },
      ['a\nb', ' ab  '],
      ['', null, 'a ', 'abcd'],
    ],
    [
      'textfield',
      { validate: { validationType: 'email' } },
      ['a+b@example.com', 'a@b'],
      ['a', 'a@', 'a@-b', 'a@b@c', 'a b@c'],
    ],
    [
      'textfield',
      { validate: { validationType: 'phone' } },
      ['+4930664040', '004930664040'],
      ['030 123', '+49 30 664'],
    ],
    ['textfield', { validate: { pattern: '^C-\\d+$' } }, ['C-1', ''], ['C-', 'xC-1']],
    ['number', { validate: { min: 0, max: '=5 * 2' } }, [0, 10, null], [-0.01, 10.5, '5', true, 'NaN']],
    ['number', { decimalDigits: 2 }, [1.25, 1e21], [1.255, 1e-7]],
    ['number', { increment: '0.1' }, [0.3, -0.7], [0.35]],
    [
      'number',
      { serializeToString: true, decimalDigits: 1 },
      ['12345678901234567890.10', '.5'],
      ['0.15', '0x10', 'Infinity', '1e99999'],
    ],
    ['checkbox', REQUIRED, [true], [false, null, 'true', 1]],
    ['radio', { ...choices(true, false), ...REQUIRED }, [true, false], [null, 'true', 0]],
    ['select', { valuesExpression: '=[{label: "One", value: {id: 1}}, 2]' }, [{ id: 1 }, 2], [{ id: 2 }, '2']],
    ['checklist', choices('a', 'b'), [[], ['b', 'a']], ['a', ['c'], ['a', 'a']]],
    ['taglist', { ...choices('a'), ...REQUIRED }, [['a']], [[], null]],
    ['datetime', {}, ['2028-02-29', null], ['2030-02-29', '15.06.2030', '2030-06-15T10:00', 5]],
    ['datetime', { subtype: 'date', disallowPassedDates: true }, ['2030-06-14', '2030-06-15'], ['2030-06-13']],
    ['datetime', { subtype: 'time' }, ['09:30', '09:30Z', '09:30-05:00'], ['24:00', '9.30']],
    [
      'datetime',
      { subtype: 'datetime' },
      ['2030-06-15T09:30', '2030-06-15T09:30:10.5+02:00'],
      ['2030-06-15', '2030-06-15 09:30'],
    ],
    ['filepicker', REQUIRED, [['receipt.pdf'], 'files::0abc'], [null, [], 'receipt.pdf', [{}]]],
  ];

  it.each(cases)('of a %s with %j is checked', (type, settings, good, bad) => {
    const form = [field(type, 'a', settings)];
    for (const a of good) expect(accepted(form, { a })).toEqual({ a });
    for (const a of bad) expect(refused(form, { a }), JSON.stringify(a)).toEqual(['a']);
  });

  it('is refused with the next step, or with the author’s words', () => {
    const form = [
      field('number', 'amount', { validate: { max: '=limit' } }),
      field('select', 'unit', { valuesKey: 'units' }),
      field('textfield', 'code', { validate: { pattern: '^x', patternErrorMessage: 'Start with x.' } }),
    ];
    expect(submit(form, { amount: 11, unit: 'lb', code: 'y' }, { limit: 10, units: ['kg', 'g'] })).toEqual({
      variables: {},
      problems: [
        { path: 'amount', message: 'Enter 10 or less.' },
        { path: 'unit', message: 'Choose one of: "kg", "g".' },
        { path: 'code', message: 'Start with x.' },
      ],
    });
  });

  it('that is left out keeps its variable, or else gets its default or is empty', () => {
    const form = [
      field('textfield', 'kept'),
      field('number', 'count', { defaultValue: 2 }),
      field('checkbox', 'urgent'),
    ];
    expect(accepted(form, {}, { kept: 42 })).toEqual({ count: 2, urgent: false });
    expect(refused([field('textfield', 'a', REQUIRED)], {})).toEqual(['a']);
    expect(accepted([field('textfield', 'a', REQUIRED)], {}, { a: 'there' })).toEqual({});
  });

  it('that was already there passes, though nobody could enter it now', () => {
    const form = [field('datetime', 'a', { disallowPassedDates: true })];
    expect(accepted(form, { a: '2020-01-01' }, { a: '2020-01-01' })).toEqual({ a: '2020-01-01' });
  });
});

describe('only the form’s own fields', () => {
  it('are accepted, at any depth', () => {
    const form = [field('textfield', 'invoice.note'), list('lines', [field('number', 'price')])];
    const sent = { approved: true, invoice: { note: 'a', amount: 1 }, lines: [{ price: 1, id: 2 }] };
    expect(refused(form, sent)).toEqual(['approved', 'invoice.amount', 'lines.0.id']);
    expect(refused(form, { invoice: 'text', 'invoice.note': 'a' })).toEqual(['invoice', 'invoice.note']);
  });

  it('change: the rest of their variable stays, shown or not', () => {
    const form = [
      {
        type: 'group',
        path: 'invoice',
        components: [field('textfield', 'memo.text'), field('number', 'amount', { readonly: true })],
      },
    ];
    const stored = { invoice: { amount: 5, iban: 'secret' } };
    expect(accepted(form, { invoice: { memo: { text: 'a' }, amount: 6 } }, stored)).toEqual({
      invoice: { amount: 5, iban: 'secret', memo: { text: 'a' } },
    });
    expect(stored).toEqual({ invoice: { amount: 5, iban: 'secret' } });
  });

  it('never reach a prototype', () => {
    const sent = JSON.parse('{"__proto__": {"polluted": "a"}, "constructor": {"prototype": {"polluted": "a"}}}');
    expect(refused([field('textfield', 'a')], sent)).toEqual(['__proto__', 'constructor']);
    submit([field('textfield', '__proto__.polluted'), field('textfield', 'constructor.prototype.polluted')], sent);
    expect('polluted' in {}).toBe(false);
    expect(accepted([field('textfield', 'toString')], {})).toEqual({ toString: '' });
  });
});

describe('a field that cannot be edited', () => {
  it.each<JsonObject>([
    { readonly: true },
    { disabled: true },
    { readonly: '=role != "boss"' },
    hiddenIf('=role != "boss"'),
  ])('by %j is neither checked nor changed, nor are its children', (lock) => {
    const stored = { role: 'clerk', amount: 5 };
    const amount = field('number', 'amount', { validate: { min: 10 } });
    expect(accepted([{ ...amount, ...lock }], { amount: 99 }, stored)).toEqual({});
    expect(accepted([{ type: 'group', components: [amount], ...lock }], { amount: 99 }, stored)).toEqual({});
  });

  it('cannot unlock another, nor itself', () => {
    const form = [
      field('textfield', 'status', { readonly: '=status != "draft"' }),
      field('number', 'amount', { readonly: '=status != "draft"' }),
      field('textfield', 'iban', hiddenIf('=status != "draft"')),
    ];
    expect(accepted(form, { status: 'draft', amount: 9, iban: 'x' }, { status: 'final', amount: 5 })).toEqual({});
  });

  it('is not unlocked by a choice that is not on offer, or before a total is computed', () => {
    const form = [
      field('select', 'mode', { ...choices('plain'), ...hiddenIf('=done') }),
      field('checkbox', 'done'),
      field('number', 'fee', { readonly: '=mode != "free"' }),
      field('expression', 'isLarge', { expression: '=amount > 100' }),
      field('number', 'discount', { readonly: '=isLarge = true' }),
    ];
    expect(accepted(form, { mode: 'free', done: true, fee: 0, discount: 50 }, { amount: 500 })).toEqual({
      done: true,
      isLarge: true,
    });
  });

  it('keeps what was typed before another entry locked it', () => {
    const form = [field('checkbox', 'final'), field('textfield', 'note', { readonly: '=final' })];
    expect(accepted(form, { final: true, note: 'typed first' })).toEqual({ final: true, note: 'typed first' });
  });
});

describe('conditions', () => {
  const form = [
    field('textfield', 'detail', { ...REQUIRED, ...hiddenIf('=reason != "other"') }),
    field('radio', 'reason', { ...choices('late', 'other'), ...hiddenIf('=approved') }),
    field('checkbox', 'approved', { defaultValue: true }),
  ];

  it('reveal one field after another, in any order', () => {
    expect(refused(form, { approved: false, reason: 'other' })).toEqual(['detail']);
    expect(accepted(form, { approved: false, reason: 'other', detail: 'a' })).toEqual({
      approved: false,
      reason: 'other',
      detail: 'a',
    });
    expect(accepted(form, { approved: true, reason: 'other', detail: 'a' })).toEqual({ approved: true });
  });

  it('hold for null, as in form-js', () => {
    const isHidden = (hide: string) =>
      refused([field('textfield', 'a', { ...REQUIRED, ...hiddenIf(hide) })], {}).length === 0;
    expect(['=missing', '=missing > 1', '=not(missing)', '=missing = 1', '=', 'true'].map(isHidden)).toEqual([
      true,
      true,
      false,
      false,
      false,
      false,
    ]);
  });

  it('choose the options of a later field', () => {
    const cascade = [
      field('select', 'city', { valuesExpression: '=get value(cities, country)' }),
      field('select', 'country', choices('fr', 'it')),
    ];
    const stored = { cities: { fr: ['Lyon'], it: ['Bari'] }, country: 'fr' };
    expect(accepted(cascade, { country: 'it', city: 'Bari' }, stored)).toEqual({ country: 'it', city: 'Bari' });
    expect(refused(cascade, { country: 'it', city: 'Lyon' }, stored)).toEqual(['city']);
  });
});

describe('expression fields', () => {
  it('are computed again, in decimals, whatever was sent', () => {
    const form = [
      field('expression', 'gross', { expression: '=net * 2', computeOn: 'presubmit' }),
      field('expression', 'net', { expression: '=sum(lines.total)' }),
      field('expression', 'round', { expression: '=round + 1' }),
      list('lines', [field('number', 'price'), field('expression', 'total', { expression: '=this.price * i[1]' })]),
    ];
    expect(
      accepted(form, { gross: 1, net: 1, lines: [{ price: 0.1, total: 7 }, { price: 0.1 }] }, { round: 4 }),
    ).toEqual({
      gross: 0.6,
      net: 0.3,
      round: 5,
      lines: [
        { price: 0.1, total: 0.1 },
        { price: 0.1, total: 0.2 },
      ],
    });
  });

  it('never pass on the marks of rows', () => {
    const form = [list('lines', [field('number', 'n')]), field('expression', 'copy', { expression: '=lines' })];
    expect(accepted(form, { lines: [{ $row: null, n: 1 }] }).copy).toEqual([{ n: 1 }]);
  });

  it('end with a problem when they cost too much', () => {
    const form = [field('expression', 'a', { expression: '=count(for a in 1..9999, b in 1..9999 return 1)' })];
    expect(refused(form, {})).toEqual(['']);
  });
});

describe('a dynamic list', () => {
  const fields = [field('textfield', 'sku', { readonly: true }), field('number', 'count', { validate: { min: 1 } })];
  const stored = {
    lines: [
      { id: 1, sku: 'a', count: 1 },
      { id: 2, sku: 'b', count: 2 },
    ],
  };
  const form = [list('lines', fields)];

  it('keeps with each row what cannot be edited or seen', () => {
    const lines = [
      { $row: 1, sku: 'changed', count: 5 },
      { $row: null, sku: 'new', count: 3 },
    ];
    expect(accepted(form, { lines }, stored)).toEqual({ lines: [{ id: 2, sku: 'b', count: 5 }, { count: 3 }] });
  });

  it('knows rows without marks by their values, else by their position', () => {
    expect(accepted(form, { lines: [{ sku: 'b', count: 2 }] }, stored)).toEqual({ lines: [stored.lines[1]] });
    expect(accepted(form, { lines: [{ count: 7 }, {}] }, stored)).toEqual({
      lines: [{ id: 1, sku: 'a', count: 7 }, stored.lines[1]],
    });
  });

  it('can be emptied or left out', () => {
    expect(accepted(form, { lines: [] }, stored)).toEqual({ lines: [] });
    expect(accepted(form, {}, stored)).toEqual(stored);
  });

  it('refuses a row twice, an unknown one, and what is no row', () => {
    for (const lines of [[{ $row: 0 }, { $row: 0 }], [{ $row: 2 }], [{ $row: '0' }], ['a'], {}]) {
      expect(refused(form, { lines }, stored)).toEqual(['lines']);
    }
    expect(refused(form, { lines: [{}, { count: 0 }] }, stored)).toEqual(['lines.1.count']);
  });

  it('keeps its rows if none may be added or removed', () => {
    const fixed = [list('lines', fields, { allowAddRemove: false })];
    expect(refused(fixed, { lines: [{ count: 1 }] }, stored)).toEqual(['lines']);
    expect(refused(fixed, { lines: [{ $row: 1 }, { $row: 0 }] }, stored)).toEqual(['lines']);
    expect(accepted([list('lines', fields, { readonly: true })], { lines: [{ count: 9 }, {}] }, stored)).toEqual(
      stored,
    );
  });

  it('moves inner lists with their row', () => {
    const nested = [list('boxes', [list('parts', [field('number', 'n', { validate: { max: '=parent.most' } })])])];
    const boxes = [
      { most: 1, parts: [{ id: 'a', n: 1 }] },
      {
        most: 5,
        parts: [
          { id: 'b', n: 1 },
          { id: 'c', n: 1 },
        ],
      },
    ];
    expect(accepted(nested, { boxes: [{ $row: 1, parts: [{ $row: 1, n: 5 }] }] }, { boxes })).toEqual({
      boxes: [{ most: 5, parts: [{ id: 'c', n: 5 }] }],
    });
  });

  it('takes 1,000 new rows with rules and totals, and no more', () => {
    const busy = [
      list(
        'lines',
        [
          field('textfield', 'sku', { validate: { pattern: '^[A-Z]{2}-\\d+$' } }),
          field('number', 'count', { validate: { max: '=limit' } }),
          field('textfield', 'why', hiddenIf('=this.count < 5')),
          field('expression', 'total', { expression: '=this.count * 2' }),
        ],
        { defaultRepetitions: 0 },
      ),
      field('expression', 'sum', { expression: '=sum(lines.total)' }),
    ];
    const rows = (length: number) => ({ lines: Array.from({ length }, () => ({ sku: 'AB-123', count: 5, why: 'a' })) });
    expect(accepted(busy, rows(1000), { limit: 9 }).sum).toBe(10_000);
    expect(refused(busy, rows(1001))).toEqual(['lines']);
  });

  it('refuses a stored list that is too long before it copies any of it', () => {
    const row = Object.defineProperty({}, 'n', { enumerable: true, get: () => expect.fail('A row was read') });
    const schema = formOf(list('lines', [field('number', 'n')]));
    const { problems } = checkSubmission(schema, { lines: Array.from({ length: 125_000 }, () => row) }, {}, { now });
    expect(problems).toEqual([{ path: '', message: expect.stringContaining('Use fewer rows') }]);
  });
});

it('restores a draft over today’s values, and never a read-only one', () => {
  const schema = formOf(
    field('number', 'amount', { readonly: true }),
    field('textfield', 'payee'),
    field('textfield', 'note'),
  );
  const before = startingData(schema, { amount: 1, payee: 'old' });
  const draft = entriesIn(schema, { ...before, note: 'typed' }, { since: before });
  expect(draft).toEqual({ note: 'typed' });
  expect(withDraft(schema, { amount: 2, payee: 'new' }, { ...draft, amount: 1 }, now)).toEqual({
    amount: 2,
    payee: 'new',
    note: 'typed',
  });
});
