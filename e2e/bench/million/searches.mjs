// Each filter, with the same question in JavaScript. That must hold for every item, and gives the count.

const attribute = (name, holds) => (one) => name in one.searchAttributes && holds(one.searchAttributes[name]);
const at = (id) => (one) => one.at === id;
const ofProcess = (id) => (one) => one.workflowType === id;
const never = () => false;

/** A third member is the count, where the copies differ from their original in what is asked. */
export const searchesFor = ({ times }) => [
  ['', () => true],
  ["workflowType = 'order' AND status = 'running'", (one) => one.workflowType === 'order' && one.status === 'running'],
  ["workflowType = 'mortgage'", ofProcess('mortgage')],
  ["workflowType = 'order' AND version = 2", never],
  ["workflowType = 'order' AND taskQueue = 'manual'", never],
  ['parked', (one) => one.parked],
  ["status = 'running' AND NOT parked", (one) => one.status === 'running' && !one.parked],
  ["status IN ('canceled', 'terminated')", (one) => one.status === 'terminated'],
  ["taskQueue = 'manual'", (one) => one.taskQueue === 'manual'],
  ["outcome = 'compensated' OR duration > '1d'", never],
  ["closeTime BETWEEN '2001-01-01' AND '2002-01-01'", never],
  ["target = 'missed'", never],
  ["workflowId = 'order-77'", (one) => one.workflowId === 'order-77', 1],
  ["workflowId STARTS_WITH 'order-1'", (one) => one.workflowId.startsWith('order-1')],
  ["workflowId STARTS_WITH 'mortgage'", ofProcess('mortgage')],
  ["workflowId STARTS_WITH 'refund'", ofProcess('refund')],
  ["activeElement = 'ship'", at('ship')],
  ["activeElement = 'survey'", at('survey')],
  ["activeElement = 'repay'", at('repay')],
  ["status = 'running' AND activeElement NOT IN ('ship', 'sign', 'charge', 'survey')", at('repay')],
  ["customerId = 'c77'", attribute('customerId', (id) => id === 'c77'), 1],
  ["customerId STARTS_WITH 'c77.'", attribute('customerId', (id) => id.startsWith('c77.')), times - 1],
  ['customerId IS NULL', (one) => one.workflowType !== 'order'],
  ["region = 'north'", attribute('region', (region) => region === 'north')],
  ['amount > 0', attribute('amount', (amount) => amount > 0)],
  [
    "amount BETWEEN 1000 AND 2000 AND region = 'south' AND activeElement = 'ship'",
    (one) =>
      at('ship')(one) && one.searchAttributes.region === 'south' && Math.abs(one.searchAttributes.amount - 1500) <= 500,
  ],
  ["region = 'north' AND status = 'terminated'", never],
];
