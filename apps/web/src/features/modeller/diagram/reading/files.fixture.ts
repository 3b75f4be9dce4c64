/** A file around these root elements. */
export const fileWith = (roots: string): string => `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" xmlns:millrace="urn:millrace:bpmn:1" xmlns:acme="urn:acme" xmlns:tns="urn:example" id="file" targetNamespace="urn:example">
${roots}
</definitions>`;

export const processWith = (body: string, roots = ''): string =>
  fileWith(`<process id="process" isExecutable="true">${body}</process>${roots}`);

export const flow = (from: string, to: string): string =>
  `<sequenceFlow id="${from}-${to}" sourceRef="${from}" targetRef="${to}" />`;
